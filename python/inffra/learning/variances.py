"""How much the targets vary where the attributes do not.

A peer may be sure about one offer and erratic about another, and peers may all agree about one and
differ about another. So both variances are estimated locally, from examples that repeat each other.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from inffra.learning.examples import Example
from inffra.learning.filters import Floats

INITIAL_NOISE = 0.6
"""As a share of the targets' whole variance, like all variances here."""
TRAIT = 0.5
"""How much a peer differs from the pool on all rows alike, against how much on similar ones."""
_REPEAT = 0.9
"""An example repeats an earlier one if it is this similar."""
_PRIOR_REPEATS = 4.0
_LEAST_INDIVIDUALITY = 0.1


class Variances(NamedTuple):
    """Each has an entry for each example, and then for each row that is asked about."""

    noise: Floats
    prior_share: Floats
    """How much of that is still the overall noise, for lack of repeats nearby."""
    individuality: Floats
    """The standard deviation by which this peer may differ from the pool. 0 for the pool's."""


def variances(
    similarity: Floats,
    examples: Sequence[Example],
    own: int,
    targets: Floats,
    scale: float,
    noise: float,
) -> Variances:
    """The first `own` examples are the peer's. `scale` is the targets' whole variance."""
    count = len(examples)
    counts = np.array([example.count for example in examples])
    scatter = np.array([example.scatter for example in examples])

    def local(start: int, end: int, prior: float) -> tuple[Floats, Floats]:
        block = similarity[start:end]
        sizes, sums = counts[start:end], scatter[start:end]
        repeats = sizes - 1
        if end > start:
            earlier = block[:, start:end] * _below_diagonal(end - start)
            nearest, repeated = earlier.argmax(axis=1), earlier.max(axis=1) > _REPEAT
            gaps = ((targets[start:end] - targets[start + nearest]) ** 2).sum(axis=1)
            sums = sums + repeated * gaps / (1 / sizes + 1 / sizes[nearest])
            repeats = repeats + repeated
        near = np.square(np.square(block))
        evidence = repeats @ near + _PRIOR_REPEATS
        return (sums @ near / scale + _PRIOR_REPEATS * prior) / evidence, _PRIOR_REPEATS / evidence

    within, prior_share = local(0, own, noise)
    individuality = np.zeros(len(within))
    if own < count:
        across, _ = local(own, count, INITIAL_NOISE)
        individuality = np.sqrt(np.maximum(across, _LEAST_INDIVIDUALITY))
        individuality[own:count] = prior_share[own:count] = 0
        within[own:count] = across[own:count]
    return Variances(within, prior_share, individuality)


def covariances(similarity: Floats, individuality: Floats) -> Floats:
    """What all peers share, and what is particular to this one."""
    particular = np.outer(individuality[: len(similarity)], individuality)
    total: Floats = 1 + similarity + particular * (similarity + TRAIT)
    return total


def _below_diagonal(size: int) -> Floats:
    return _triangle(1 << size.bit_length())[:size, :size]


@lru_cache(maxsize=8)
def _triangle(size: int) -> Floats:
    return np.tri(size, k=-1)
