"""A negotiation's outcomes, by their utility and by their appeal to the peer."""

import math
from collections.abc import Callable, Collection, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inffra.errors import InffraError

Outcome = tuple[Any, ...]

_OPPOSITION = 0.1
"""The share of appeal that comes from taking the peer to want the opposite of the agent."""


class Outcomes:
    """Outcomes by rank, the best first. The `continuous` issues are given by their places.

    Utility is scaled from 0 for the `reserved` value, or else for the worst outcome, to 1 for the
    best. Appeal is a guess at the peer's utility by a frequency model: the peer is taken to favour
    the values that it has offered often, and above all early.
    """

    def __init__(
        self,
        outcomes: Sequence[Outcome],
        ufun: Callable[[Outcome], float],
        reserved: float | None,
        continuous: Collection[int],
    ) -> None:
        values = np.fromiter(map(ufun, outcomes), float, len(outcomes))
        ranked = np.argsort(-values, kind="stable")[: np.count_nonzero(values > -np.inf)]
        if not ranked.size or values[ranked[0]] == np.inf:
            raise InffraError("the ufun gives no finite best value")
        self._ufun, self._zero = ufun, values[ranked[-1]] if reserved is None else reserved
        self._unit = abs(values[ranked[0]] - self._zero) or 1.0
        self._utilities = (values[ranked] - self._zero) / self._unit
        self._outcomes: list[Outcome] = [outcomes[index] for index in ranked.tolist()]
        columns = enumerate(zip(*self._outcomes, strict=True))
        self._issues = [_Issue(column, place in continuous) for place, column in columns]
        self._offers: set[Outcome] = set()
        self._theirs, self._tried = np.zeros((2, ranked.size), bool)
        self._appeal = _OPPOSITION * (1 - self._utilities.clip(0))
        self.best = self._outcomes[0]
        self.best_offer = 0.0
        """The utility of the best that the peer has offered, or of no deal."""

    def scaled(self, value: float) -> float:
        return float((value - self._zero) / self._unit) if math.isfinite(value) else -1.0

    def utility(self, outcome: Outcome) -> float:
        return self.scaled(self._ufun(outcome))

    def count(self, offer: Outcome) -> None:
        """The peer has made `offer`. Repeating one tells nothing new."""
        if offer in self._offers:
            return
        self._offers.add(offer)
        self.best_offer = max(self.best_offer, self.utility(offer))
        pairs = list(zip(self._issues, offer, strict=True))
        self._theirs |= np.logical_and.reduce([issue.has(value) for issue, value in pairs])
        liking = sum(issue.count(value, len(self._offers) ** -0.5) for issue, value in pairs)
        guess = _OPPOSITION * (1 - self._utilities.clip(0))
        guess += (1 - _OPPOSITION) * liking / (np.max(liking) or 1.0)
        self._appeal = np.where(self._theirs, 1.0, guess)

    def level(self, concession: float) -> float:
        """The utility that is left after conceding that share of the gap to the best offer."""
        best = float(self._utilities[0])
        return min(best, self.best_offer + (1 - concession) * (best - self.best_offer))

    def most_appealing(self, level: float) -> tuple[Outcome, float]:
        """The outcome to offer of those worth at least `level`, and its appeal."""
        rank = int(self._appeal[: self._within(level)].argmax())
        return self._outcomes[rank], float(self._appeal[rank])

    def offer(self, level: float, new: bool) -> Outcome:
        """The most appealing outcome, or if `new`, of those not yet offered, while any is left."""
        within = self._within(level)
        rank = int((self._appeal[:within] - 2 * new * self._tried[:within]).argmax())
        self._tried[rank] = True
        return self._outcomes[rank]

    def _within(self, level: float) -> int:
        return int(np.count_nonzero(self._utilities >= level))


class _Issue:
    """Which value each outcome has, and how often the peer has offered each value."""

    def __init__(self, column: Sequence[Any], continuous: bool) -> None:
        self._codes = {value: code for code, value in enumerate(dict.fromkeys(column))}
        self._column = np.fromiter(map(self._codes.__getitem__, column), np.intp, len(column))
        self._numbers = np.array(list(self._codes), float) if continuous else None
        self._counts = np.zeros(len(self._codes))

    def has(self, value: Any) -> NDArray[np.bool_]:
        return np.equal(self._column, self._codes.get(value, -1))

    def count(self, value: Any, weight: float) -> NDArray[np.float64]:
        """Count `value`, and any near it, and return how much each outcome's value is favoured."""
        if self._numbers is not None:
            gaps = np.abs(self._numbers - value) / (np.ptp(self._numbers) or 1.0)
            self._counts += weight * np.maximum(1 - gaps, 0)
        elif value in self._codes:
            self._counts[self._codes[value]] += weight
        return np.sqrt(self._counts)[self._column]
