"""Stacked regression: estimates, weighted by how each did on examples that it had not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from inffra.learning.constants import BLEND_FADE, BLEND_PRIOR, LEAST_CHANCE, MOST_ODDS, SURE_ODDS
from inffra.learning.examples import MEETING, PEER, Attributes, Example, sampling_weight
from inffra.learning.filters import Floats
from inffra.learning.gaussian_process import GaussianProcess
from inffra.learning.linear import LinearModel
from inffra.learning.posterior import Estimate
from inffra.learning.rates import Rates


@dataclass
class Regression:
    """The model of one question. It moves the Gaussian process's estimate toward a linear one.

    For answers, it then moves that toward the peer's plain rates, as far as those forecast better.
    So runs of luck are not taken for effects of the attributes.
    """

    process: GaussianProcess
    linear: LinearModel
    gain: float = 0.0
    """The faded sum of the Gaussian process's error times the gap between the two estimates."""
    disagreement: float = 0.0
    """That of the squared gap. Both are in units of the targets' variance."""
    odds: float = 0.0
    """The log odds that the attributes tell nothing beyond the peer's plain rates."""
    _rates: dict[str, Rates] = field(default_factory=dict)

    @property
    def share(self) -> float:
        """The least-squares weight, squared: a small one gains little, and blurs sure answers."""
        least_squares = self.gain / (self.disagreement + BLEND_PRIOR) * self.linear.is_useful
        return min(max(least_squares, 0.0), 1.0) ** 2

    @property
    def strong(self) -> list[str]:
        """The attributes that have been found to matter. None has, while plain rates do better."""
        return [] if self.odds > 0 else self.process.relevance.strong

    @property
    def _is_unanimous(self) -> bool:
        """One answer has been given so often that no attribute is still assumed to matter."""
        is_many = self.process.seen > self.process.relevance.constants.open_mind
        return is_many and self.linear.categorical and len(self.linear.targets) == 1

    def predict(self, rows: Sequence[Attributes], stakes: float, variance: float) -> Estimate:
        """`variance` is what the targets are taken to have, in all."""
        rows = self.process.relevance.imputed(rows)
        if self._is_unanimous and not self.process.relevance.offers_choice(rows):
            doubts = np.full(len(rows), 1 / (self.process.seen + 2))
            return Estimate(self.linear.targets, 1 - doubts[:, None], doubts)
        weight = min(max(0.5 + self.odds / (2 * SURE_ODDS), 0.0), 1.0)
        plain = self._plain(rows) if weight else None
        if plain and weight == 1:
            return plain
        estimate = self.process.predict(rows, stakes, variance, not self.linear.categorical)
        if not (estimate.targets and ((share := self.share) or plain)):
            return estimate
        means, deviations = self._aligned(estimate), estimate.deviations * (1 - share) ** 0.5
        if share:
            means += share * self._gaps(means, rows, variance)
        if plain:
            means += weight * (plain.means - means)
            deviations += weight * (plain.deviations - deviations)
        return Estimate(self.linear.targets, means, deviations)

    def learn(self, example: Example, variance: float, both: bool = True) -> None:
        """Unless `both` models are to take it, only the Gaussian process does."""
        both = both and not self.process.is_outlier(example)
        if both and self.linear.is_useful:
            self._score(example, variance)
        self.process.learn(example, variance)
        if both:
            self.linear.learn(example.attributes, self.process.relevance.scales, example.targets)

    def forget(self, peer: str) -> None:
        self.process.by_peer.pop(peer, None)
        self.linear.weights.pop(peer, None)
        self._rates.pop(peer, None)

    def _score(self, example: Example, variance: float) -> None:
        """Weigh each model by its forecast of `example`, which none has seen yet.

        With experience a sample will do, unless the contest with the plain rates is close.
        """
        rows, linear, seen = [example.attributes], self.linear, self.process.seen
        is_close = abs(self.odds) < 2 * SURE_ODDS and self._has_rates(rows)
        if not (weight := is_close or sampling_weight(seen, seen)):
            return
        estimate = self.process.predict(rows, example.stakes, variance, not linear.categorical)
        (means,) = self._aligned(estimate)
        (gaps,) = self._gaps(means, rows, variance)
        observed = np.array([example.targets.get(target, 0.0) for target in linear.targets])
        if plain := self._plain(rows):
            chances = np.clip([plain.means[0], means + self.share * gaps], 0, 1)
            for_rates, against = np.log(chances + LEAST_CHANCE) @ observed
            self.odds = float(np.clip(self.odds + for_rates - against, -MOST_ODDS, MOST_ODDS))
        fade, scale = BLEND_FADE**weight, weight / variance
        self.gain = fade * self.gain + scale * float((observed - means) @ gaps)
        self.disagreement = fade * self.disagreement + scale * float(gaps @ gaps)

    def _has_rates(self, rows: Sequence[Attributes]) -> bool:
        """They have no say about a stranger, or among the agent's own choices."""
        is_known = rows[0][PEER] in self.process.by_peer
        is_rated = is_known and self.linear.categorical and self.linear.is_useful
        return is_rated and not self.process.relevance.offers_choice(rows)

    def _plain(self, rows: Sequence[Attributes]) -> Estimate | None:
        """The estimate by the peer's rates alone."""
        if not self._has_rates(rows):
            return None
        peer, answers = str(rows[0][PEER]), self.linear.targets
        examples = self.process.by_peer[peer]
        if peer not in self._rates or self._rates[peer].answers != answers:
            self._rates[peer] = Rates(answers[:])
        chances, deviation = self._rates[peer].predict(examples, float(rows[0][MEETING]))
        return Estimate(answers, np.tile(chances, (len(rows), 1)), np.full(len(rows), deviation))

    def _aligned(self, estimate: Estimate) -> Floats:
        """Its means for the linear model's targets."""
        targets = self.linear.targets
        same = [[name == target for target in targets] for name in estimate.targets]
        return estimate.means @ np.array(same, np.float64).reshape(-1, len(targets))

    def _gaps(self, means: Floats, rows: Sequence[Attributes], variance: float) -> Floats:
        """How far the linear model's forecasts lie from `means`."""
        most = 2 * variance**0.5
        return (self.linear.predict(rows, self.process.relevance.scales) - means).clip(-most, most)
