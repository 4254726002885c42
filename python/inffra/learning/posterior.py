"""A Gaussian process, conditioned on the examples of one peer and a pool of other peers' examples.

An estimate is a weighted sum over past examples, like the paper's σ, but with a learned similarity:

    s(x, x') = exp(-Σ weight · gap)

All peers share the covariance 1 + s. This one differs from them by individuality · (½ + s). In the
pool's examples, the individuality is noise.
"""

from typing import NamedTuple

import numpy as np

from inffra.learning.filters import Floats
from inffra.learning.variances import Repeats, Sample


class Estimate(NamedTuple):
    targets: list[str]
    means: Floats
    """A row for each row of attributes, and a column for each target."""
    deviations: Floats
    """Each row's standard deviation, for a target from 0 to 1, as far as a try would settle it."""

    @classmethod
    def unknown(cls, rows: int) -> "Estimate":
        return cls([], np.zeros((rows, 0)), np.full(rows, 0.5))


class Curiosity(NamedTuple):
    """Which doubts are worth settling."""

    is_regular: bool
    """The peer has come before, so what is particular to it counts."""
    least_noise: float
    """A try is taken to have this much, however sure the peer seems. So small doubts are let be."""
    novelty: Floats
    """How far the numbers that each row chooses lie from any that were tried with this peer."""


class Posterior:
    def __init__(self, sample: Sample, similarity: Floats, noise: float, least: float) -> None:
        """`noise` holds where no repeats tell otherwise, and `least` everywhere."""
        self.sample, self._noise, self._least = sample, noise, least
        self._repeats = Repeats(sample, similarity)
        self.variances = noises, _, individuality = self._repeats.at(similarity, noise)
        is_own = np.arange(len(noises)) < sample.own
        self.particular = self._particular(individuality) * is_own
        self.covariances = self._between(similarity, self.particular)
        noises = np.maximum(np.where(is_own, noises, individuality), least)
        self.covariances.flat[:: len(noises) + 1] += noises / sample.counts

    def estimate(self, similarity: Floats, centred: bool, curiosity: Curiosity) -> Estimate:
        """At some rows, from each example's `similarity` to each of them.

        The prior mean is 0, or if `centred`, the mean of the examples.
        """
        is_regular, least_noise, novelty = curiosity
        noise, _, individuality = self._repeats.at(similarity, self._noise)
        noise, particular = np.maximum(noise, self._least), self._particular(individuality)
        asked = self._between(similarity, particular)
        shares = np.linalg.solve(self.covariances, asked)
        targets = self.sample.targets
        start = targets.mean(axis=0) if centred else 0.0
        means = start + shares.T @ (targets - start)
        prior = 2 + 1.5 * is_regular * np.square(particular)
        unknown = np.maximum(prior - (shares * asked).sum(axis=0), 0)
        variances = unknown * (unknown / (unknown + np.maximum(noise, least_noise))) ** 0.7 / 4
        if not centred:
            means = np.maximum(means, 0)
        if is_regular and not centred:
            # Between a number that was taken and one that was not, either answer is plausible.
            chances = np.minimum(means, 1)
            doubt = (np.square(chances.sum(axis=1)) - np.square(chances).sum(axis=1)) / 2
            variances = np.maximum(variances, doubt * novelty / (novelty + noise / 2))
        return Estimate(self.sample.names, means, np.sqrt(variances))

    def _particular(self, individuality: Floats) -> Floats:
        """The standard deviation of the peer's own part. With no pool, it is all one."""
        root: Floats = np.sqrt(np.maximum(individuality, self.sample.least_individuality))
        return root

    def _between(self, similarity: Floats, particular: Floats) -> Floats:
        total: Floats = 1 + similarity
        own = self.sample.own
        total[:own] += np.outer(self.particular[:own], particular) * (similarity[:own] + 0.5)
        return total
