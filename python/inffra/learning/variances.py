"""How much the targets vary where the attributes do not.

A peer may be sure about one offer and erratic about another, and peers may all agree about one and
differ about another. So both variances are estimated locally, from examples that repeat each other.
All are shares of the targets' whole variance.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inffra.learning.constants import INITIAL_NOISE, LEAST_INDIVIDUALITY, PRIOR_REPEATS, REPEAT
from inffra.learning.examples import Example, target_matrix
from inffra.learning.filters import Floats


class Sample(NamedTuple):
    """The peer's `own` examples and then the pool's, as arrays."""

    own: int
    names: list[str]
    targets: Floats
    counts: Floats
    scatter: Floats
    variance: float
    least_individuality: float

    @classmethod
    def of(
        cls, examples: Sequence[Example], own: int, variance: float, least: float = 0.0
    ) -> "Sample":
        return cls(
            own,
            *target_matrix(examples),
            np.array([each.count for each in examples]),
            np.array([each.scatter for each in examples]),
            variance,
            max(least, LEAST_INDIVIDUALITY) * (own < len(examples)),
        )


class Variances(NamedTuple):
    """At each of some rows of attributes."""

    noise: Floats
    prior_share: Floats
    """How much of that is still the overall noise, for lack of repeats nearby."""
    individuality: Floats
    """The variance by which peers differ."""


@lru_cache(maxsize=256)
def _below_diagonal(size: int) -> NDArray[np.bool_]:
    return np.tri(size, k=-1, dtype=bool)


class Repeats:
    """The squared deviations of each example from the one that it repeats, and their number."""

    def __init__(self, sample: Sample, similarity: Floats) -> None:
        self._own, counts = sample.own, sample.counts
        earlier = similarity * _below_diagonal(len(counts))
        earlier[self._own :, : self._own] = 0
        nearest = earlier.argmax(axis=1)
        repeats = earlier[np.arange(len(counts)), nearest] > REPEAT
        gaps = np.square(sample.targets - sample.targets[nearest]).sum(axis=1)
        squares = sample.scatter + repeats * gaps / (1 / counts + 1 / counts[nearest])
        self._sums = np.array([squares / sample.variance, counts - 1 + repeats])

    def at(self, similarity: Floats, noise: float) -> Variances:
        """`similarity` is that of each example to each row."""
        near, own = np.square(np.square(similarity)), self._own
        squares, number = self._sums[:, :own] @ near[:own]
        share = PRIOR_REPEATS / (number + PRIOR_REPEATS)
        within = share * (squares / PRIOR_REPEATS + noise)
        squares, number = self._sums[:, own:] @ near[own:]
        across = (squares + PRIOR_REPEATS * INITIAL_NOISE) / (number + PRIOR_REPEATS)
        return Variances(within, share, across * (own < len(near)))
