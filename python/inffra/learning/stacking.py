"""Stacked regression: two estimates, weighted by how each did on examples that it had not seen."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from inffra.learning.constants import BLEND_FADE, BLEND_PRIOR
from inffra.learning.examples import Attributes, Example
from inffra.learning.filters import Floats
from inffra.learning.gaussian_process import GaussianProcess
from inffra.learning.linear import LinearModel
from inffra.learning.posterior import Estimate


@dataclass
class Regression:
    """The model of one question. It moves the Gaussian process's estimate toward a linear one."""

    process: GaussianProcess
    linear: LinearModel
    gain: float = 0.0
    """The faded sum of the Gaussian process's error times the gap between the two estimates."""
    disagreement: float = 0.0
    """That of the squared gap. Both are in units of the targets' variance."""

    @property
    def share(self) -> float:
        """The least-squares weight, squared: a small one gains little, and blurs sure answers."""
        least_squares = self.gain / (self.disagreement + BLEND_PRIOR) * self.linear.is_useful
        return min(max(least_squares, 0.0), 1.0) ** 2

    def predict(self, rows: Sequence[Attributes], stakes: float, variance: float) -> Estimate:
        """`variance` is what the targets are taken to have, in all."""
        estimate = self.process.predict(rows, stakes, variance, not self.linear.categorical)
        if not (estimate.targets and (share := self.share)):
            return estimate
        means, gaps = self._compared(estimate, rows, variance)
        deviations = estimate.deviations * (1 - share) ** 0.5
        return Estimate(self.linear.targets, means + share * gaps, deviations)

    def learn(self, example: Example, variance: float, both: bool = True) -> None:
        """Unless `both` models are to take it, only the Gaussian process does."""
        row, linear = example.attributes, self.linear
        both = both and not self.process.is_outlier(example)
        if both and linear.is_useful:
            estimate = self.process.predict([row], example.stakes, variance, not linear.categorical)
            (means,), (gaps,) = self._compared(estimate, [row], variance)
            errors = [example.targets.get(target, 0.0) for target in linear.targets] - means
            self.gain = BLEND_FADE * self.gain + float(errors @ gaps) / variance
            self.disagreement = BLEND_FADE * self.disagreement + float(gaps @ gaps) / variance
        self.process.learn(example, variance)
        if both:
            linear.learn(row, self.process.relevance.scales, example.targets)

    def forget(self, peer: str) -> None:
        self.process.by_peer.pop(peer, None)
        self.linear.weights.pop(peer, None)

    def _compared(
        self, estimate: Estimate, rows: Sequence[Attributes], variance: float
    ) -> tuple[Floats, Floats]:
        """The means of `estimate` for the linear model's targets, and how far its own lie off."""
        targets, most = self.linear.targets, 2 * variance**0.5
        same = [[name == target for target in targets] for name in estimate.targets]
        means = estimate.means @ np.reshape(same, (-1, len(targets)))
        return means, (self.linear.predict(rows, self.process.relevance.scales) - means).clip(
            -most, most
        )
