"""SMDP Q-learning over options, as in section 2 of Rovatsos, Fischer and Weiss (2004)."""

from collections import Counter
from dataclasses import dataclass, field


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
    slowest: float = 0.0
    """The floor of the learning rate. At 0, Q converges; above, it follows a changing world."""
    heat: float = 1.0
    """The first temperature in a state, in units of the mean absolute reward."""
    q: dict[str, dict[str, Entry]] = field(default_factory=dict)
    visits: Counter[str] = field(default_factory=Counter)
    """How many choices were made in each state."""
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
        return self.heat * self.reward_scale / (1 + self.visits[state])

    def update(
        self, state: str, option: str, start: float, reward: float, duration: int, best_next: float
    ) -> float:
        """Q <- (1 - α) Q + α (r + γ^τ max Q'), where an untried Q is `start`.

        Return the change in Q for each further unit of reward, so that it can be amended.
        """
        entry = self.q.setdefault(state, {}).setdefault(option, Entry(start))
        entry.visits += 1
        rate = max(self.slowest, 1 / (entry.visits + 1))
        share = spread(self.gamma, duration)
        entry.value += rate * (share * reward + self.gamma**duration * best_next - entry.value)
        return rate * share
