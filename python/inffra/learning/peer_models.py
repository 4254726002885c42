"""What an agent expects of its peer, beyond what the stored cases say of the peer's choices."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np

from inffra.learning.regression import Evidence, Regression
from inffra.learning.slots import Slots, Values, look_up

OPTIMISM = 3.0
"""Added to the regression's log-odds, so that an offer is tried before it is given up."""
FADE = 0.8
"""What is left of a count each time that the same conversation comes round again."""
STEP = 1.0
SLOWEST = 0.1


def _sigmoid(score: Values, offset: float) -> Values:
    if isinstance(score, float):
        return 0.5 + 0.5 * math.tanh(0.5 * (score + offset))
    odds_against = np.exp(np.minimum(-offset - score, 100))
    odds_against += 1
    return np.reciprocal(odds_against, out=odds_against)


class GoingOn:
    """The chance that a peer takes the step that a frame awaits from it.

    A logistic regression generalises to new peers and new offers. It counts as one observation
    beside the fading counts of this very conversation with this very peer, which are exact and
    quick to notice a change.
    """

    def __init__(self) -> None:
        self.regression = Regression(STEP, SLOWEST)
        self._counts = Slots()
        """How often the peer went on, and how often it could have. For an action, the empty
        conversation counts all of them."""
        self._slots: dict[tuple[str, str], dict[Hashable, int]] = defaultdict(dict)

    def predict(self, evidence: Evidence, peer: str, move: int, exploring: bool = True) -> Values:
        known, counts = self._slots.get((evidence.key, peer)), self._counts
        optimism = OPTIMISM if exploring or not self.regression.has_seen(evidence.key) else 0.0
        kept = due = 0.0
        if known and evidence.is_action:
            # A refused offer says little about other offers, but a broken promise says much.
            kept, due = counts.firsts[known.get((), 0)], counts.seconds[known.get((), 0)]
            optimism *= 0.5 ** (due - kept)
        prior = self.regression.score(evidence, peer, move, _sigmoid, optimism)
        if not known:
            return prior
        if due:
            prior = (kept + prior) / (due + 1)
        if len(evidence.conversations) == 1:
            slot = known.get(evidence.conversations[0], 0)
            return (counts.firsts[slot] + prior) / (counts.seconds[slot] + 1)
        stamp, rows, slots = evidence.memo.get(self, (None, None, None))
        if stamp != (peer, len(known)):
            slots = np.array(look_up(known, evidence.conversations))
            rows = slots.nonzero()[0]
            evidence.memo[self] = (peer, len(known)), rows, (slots := slots[rows])
        chances = np.full(len(evidence.conversations), prior) if isinstance(prior, float) else prior
        chances[rows] = (counts.first[slots] + chances[rows]) / (counts.second[slots] + 1)
        return chances

    def tried(self, evidence: Evidence, peer: str) -> list[bool]:
        """For each candidate, whether `peer` has ever been asked to go on from it."""
        known = self._slots.get((evidence.key, peer), {})
        return [conversation in known for conversation in evidence.conversations]

    def learn(self, evidence: Evidence, peer: str, move: int, went_on: bool) -> None:
        error = went_on - float(self.regression.score(evidence, peer, move, _sigmoid))
        self.regression.learn(evidence, peer, move, error, error * error)
        conversation, counts = evidence.conversations[0], self._counts
        for each in (conversation, ()) if conversation and evidence.is_action else (conversation,):
            slot = self._slot(evidence.key, peer, each)
            counts.firsts[slot] = FADE * counts.firsts[slot] + went_on
            counts.seconds[slot] = FADE * counts.seconds[slot] + 1

    def entries(self) -> Iterator[tuple[str, str, Any, float, float]]:
        """Each pair of counts: its key, peer and conversation, times gone on, and times asked."""
        for (key, peer), slots in self._slots.items():
            for conversation, slot in slots.items():
                yield key, peer, conversation, self._counts.firsts[slot], self._counts.seconds[slot]

    def restore(
        self, key: str, peer: str, conversation: tuple[str, ...], went_on: float, asked: float
    ) -> None:
        slot = self._slot(key, peer, conversation)
        self._counts.first[slot], self._counts.second[slot] = went_on, asked

    def _slot(self, key: str, peer: str, conversation: tuple[str, ...]) -> int:
        slots = self._slots[key, peer]
        if conversation not in slots:
            slots[conversation] = self._counts.new()
        return slots[conversation]


class OthersReward:
    """What the others gain from the way that an encounter ends, for agents with a filter.

    Their part is taken to be 2M - R, which is exactly the peer's reward where M is the mean of
    the two parties.
    """

    def __init__(self) -> None:
        self.regression = Regression(step=0.15, slowest=0.15)

    def predict_mean(self, evidence: Evidence, peer: str, move: int, reward: Values) -> Values:
        """The M that would come with the agent's own `reward`."""
        return (reward + self.regression.score(evidence, peer, move)) / 2

    def learn(self, evidence: Evidence, peer: str, move: int, reward: float, mean: float) -> None:
        error = 2 * (mean - float(self.predict_mean(evidence, peer, move, reward)))
        # Rewards have any scale, so each update counts as one, whatever its error.
        self.regression.learn(evidence, peer, move, error, 1.0)
