"""Stacked regression: two forecasts, weighted by how each did on answers that it had not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from inffra.learning.examples import Attributes
from inffra.learning.filters import Floats
from inffra.learning.logistic import LogisticRegression
from inffra.learning.posterior import Estimate
from inffra.learning.scales import Scales

_FADE = 0.998
_PRIOR = 4.0
"""As if the Gaussian process had been right about so many disagreements."""


@dataclass
class Stacking:
    """It moves the Gaussian process's forecast toward that of a logistic regression."""

    regression: LogisticRegression = field(default_factory=LogisticRegression)
    gain: float = 0.0
    """The faded sum of the Gaussian process's error times the gap between the two forecasts."""
    disagreement: float = 0.0
    """That of the squared gap."""

    @property
    def share(self) -> float:
        """The least-squares weight, squared: a small one gains little, and blurs sure answers."""
        return min(max(self.gain / (self.disagreement + _PRIOR), 0.0), 1.0) ** 2

    def blend(self, estimate: Estimate, rows: Sequence[Attributes], scales: Scales) -> Estimate:
        if not (self.regression.has_choice and (share := self.share)):
            return estimate
        chances = self._aligned(estimate)
        chances += share * (self.regression.predict(rows, scales) - chances)
        return Estimate(self.regression.answers, chances, estimate.deviations * (1 - share) ** 0.5)

    def score(
        self, estimate: Estimate, row: Attributes, scales: Scales, shares: Mapping[str, float]
    ) -> None:
        """Compare both forecasts for `row` with the `shares` of the answers that came."""
        (chances,) = self._aligned(estimate)
        gaps = self.regression.predict([row], scales)[0] - chances
        errors = [shares.get(answer, 0.0) for answer in self.regression.answers] - chances
        self.gain = _FADE * self.gain + float(errors @ gaps)
        self.disagreement = _FADE * self.disagreement + float(gaps @ gaps)

    def _aligned(self, estimate: Estimate) -> Floats:
        answers = self.regression.answers
        same = [[target == answer for answer in answers] for target in estimate.targets]
        chances: Floats = estimate.means @ np.reshape(same, (-1, len(answers)))
        return chances
