"""Buyers without frames. Each is tuned in hindsight, on the very run that it is scored on."""

from collections import defaultdict
from collections.abc import Sequence

from .sellers import JOB, PRICES, TERMS, Meeting, cost

OFFERS = [(terms, price) for terms in TERMS for price in PRICES]
STEP_SIZES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)


def oracle(meetings: Sequence[Meeting], message_cost: float) -> list[float]:
    """The rewards of a buyer who knows every seller's kind and price."""
    return [
        meeting.reward(*offer, message_cost) if (offer := meeting.informed_offer()) else 0.0
        for meeting in meetings
    ]


def fixed(meetings: Sequence[Meeting], message_cost: float) -> list[float]:
    """The same offer to everyone."""
    runs = ([meeting.reward(*offer, message_cost) for meeting in meetings] for offer in OFFERS)
    return max(runs, key=sum)


def bandit(meetings: Sequence[Meeting], message_cost: float) -> list[float]:
    """A greedy bandit for each seller, which starts at each offer's face value."""
    return max((_bandit(meetings, message_cost, size) for size in STEP_SIZES), key=sum)


def _bandit(meetings: Sequence[Meeting], message_cost: float, step_size: float) -> list[float]:
    face_values = [JOB - cost(*offer) - message_cost for offer in OFFERS]
    estimates: dict[str, list[float]] = defaultdict(face_values.copy)
    rewards = []
    for meeting in meetings:
        values = estimates[meeting.seller.name]
        best = max(values)
        reward = 0.0
        if best > 0:
            index = values.index(best)
            reward = meeting.reward(*OFFERS[index], message_cost)
            values[index] += step_size * (reward - best)
        rewards.append(reward)
    return rewards
