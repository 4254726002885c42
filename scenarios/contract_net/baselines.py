"""Managers without frames. Each sees only the bids, and how its own awards ended."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import sqrt

from .tenders import profit


class LowestBid:
    """The textbook manager. Of equal bids it takes the first."""

    def choose(self, bids: Mapping[str, int]) -> str | None:
        return min(bids, key=bids.__getitem__, default=None)

    def learn(self, name: str, succeeded: bool) -> None:
        pass


@dataclass
class Counts:
    """Awards the best expected profit, by each contractor's discounted successes and failures."""

    discount: float
    """Of every count, at each task. So a contractor that is passed over gets another chance."""
    own_discount: float
    """Of a contractor's counts, at each award to it."""
    prior: float
    prior_weight: float
    optimism: float
    """Standard deviations added to the chance of success."""
    _successes: dict[str, float] = field(default_factory=lambda: defaultdict(float))
    _awards: dict[str, float] = field(default_factory=lambda: defaultdict(float))

    def choose(self, bids: Mapping[str, int]) -> str | None:
        for name in self._awards:
            self._fade(name, self.discount)
        profits = {name: profit(price, self._chance(name)) for name, price in bids.items()}
        best = max(profits, key=profits.__getitem__, default=None)
        return best if best and profits[best] > 0 else None

    def learn(self, name: str, succeeded: bool) -> None:
        self._fade(name, self.own_discount)
        self._successes[name] += succeeded
        self._awards[name] += 1

    def _fade(self, name: str, discount: float) -> None:
        self._successes[name] *= discount
        self._awards[name] *= discount

    def _chance(self, name: str) -> float:
        weight = self._awards[name] + self.prior_weight
        mean = (self._successes[name] + self.prior * self.prior_weight) / weight
        return min(1.0, mean + self.optimism * sqrt(max(0.0, mean * (1 - mean)) / (weight + 1)))
