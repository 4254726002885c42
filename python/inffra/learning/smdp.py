"""SMDP Q-learning over options, as in section 2 of Rovatsos, Fischer and Weiss (2004)."""

from collections import Counter
from dataclasses import dataclass, field

_HEAT = 10
"""The first temperature in a state, in units of the mean absolute reward."""


def spread(gamma: float, duration: int) -> float:
    """What one unit of reward is worth when it is spread evenly over `duration` steps."""
    if gamma == 1 or duration <= 1:
        return 1.0
    return (gamma**duration - 1) / (gamma - 1) / duration


@dataclass(slots=True)
class Entry:
    """Q(s, o), and how many updates it has had."""

    value: float
    visits: int = 0


@dataclass
class OptionLearner:
    """The values of options in states, and the temperature at which to choose among them."""

    gamma: float
    limit: int = 10_000
    """The most states that it keeps. Beyond it, the stalest is forgotten."""
    q: dict[str, dict[str, Entry]] = field(default_factory=dict)
    visits: Counter[str] = field(default_factory=Counter)
    """How many choices were made in each state."""
    later: dict[str, float] = field(default_factory=dict)
    """For each state, the mean of max Q in the states that came two `then`s after it."""
    reward_sum: float = 0.0
    episodes: int = 0

    @property
    def reward_scale(self) -> float:
        """ρ, the mean absolute reward of an episode."""
        return self.reward_sum / max(self.episodes, 1)

    def entry(self, state: str, option: str) -> Entry | None:
        """None for an option that is untried in `state`."""
        entries = self.q.get(state)
        return entries.get(option) if entries else None

    def temperature(self, state: str) -> float:
        """It falls with each visit, from a start that suits the scale of the rewards."""
        return _HEAT * self.reward_scale / (1 + self.visits[state])

    def visit(self, state: str) -> None:
        self.visits[state] = self.visits.pop(state, 0) + 1
        while len(self.visits) > self.limit:
            stalest = next(iter(self.visits))
            for table in self.visits, self.q, self.later:
                table.pop(stalest, None)

    def update(
        self, state: str, option: str, start: float, reward: float, duration: int, best_next: float
    ) -> float:
        """Q <- (1 - α) Q + α (r + γ^τ max Q'), where an untried Q is `start`.

        Return the change in Q for each further unit of reward, so that it can be amended.
        """
        entry = self.q.setdefault(state, {}).setdefault(option, Entry(start))
        entry.visits += 1
        rate = 1 / (entry.visits + 1)
        share = spread(self.gamma, duration)
        entry.value += rate * (share * reward + self.gamma**duration * best_next - entry.value)
        return rate * share
