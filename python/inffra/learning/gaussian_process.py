"""Gaussian process regression on attributes, which learns how much each of them matters."""

import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from statistics import median_low

from threadpoolctl import ThreadpoolController

from inffra.learning.constants import Constants
from inffra.learning.examples import MEETING, OUTLIER, PEER, TIME, Attributes, Example, encoded
from inffra.learning.fitting import fitted
from inffra.learning.kernel import MOST, Kernel, Similarities, floors
from inffra.learning.merging import condensed
from inffra.learning.posterior import Estimate, Posterior
from inffra.learning.scales import Scale, Scales, surveyed, widened
from inffra.learning.variances import INITIAL_NOISE, Sample

_STRONG = 0.1
_SETTLING = 2000
"""After so many observations, the lasting floors are half as high."""
_LATEST = 24
_lock = threading.Lock()


@dataclass
class GaussianProcess:
    """The examples of one question: each peer's own, and a pool of the first tries with all."""

    constants: Constants
    answered: str = ""
    """The step whose values are the agent's choice. Without one, those of all its steps are."""
    cap: float = math.inf
    """The most observations that one example stands for. A low one lets old ones fade."""
    by_peer: dict[str, list[Example]] = field(default_factory=dict)
    pool: list[Example] = field(default_factory=list)
    scales: dict[str, Scale] = field(default_factory=lambda: {MEETING: Scale((0.0,))})
    weights: dict[str, float] = field(default_factory=dict)
    """What the evidence adds to the floor of each attribute's weight, for a gap of 1."""
    noise: float = INITIAL_NOISE
    seen: int = 0
    due: int = 1
    """When the weights are next fitted: often at first, and then more rarely."""
    _totals: tuple[Scales, dict[str, float]] | None = None
    _latest: dict[str, tuple[Similarities, Posterior]] = field(default_factory=dict)

    @cached_property
    def strong(self) -> list[str]:
        """The attributes that the evidence gives much weight."""
        return [name for name, weight in self._relative_weights().items() if weight > _STRONG]

    def predict(
        self, rows: Sequence[Attributes], stakes: float, variance: float, centred: bool
    ) -> Estimate:
        peer = str(rows[0][PEER])
        own, others = self.by_peer.get(peer, []), self._others(peer, stakes)
        if not (own or others):
            return Estimate.unknown(len(rows))
        scales = widened(self.scales, own + others, rows)
        if not (self._totals and self._totals[0] == scales):
            self._totals = scales, self._total_weights(scales, self._floors(scales))
        is_regular = bool(own or rows[0][MEETING]) or 10 * self.seen < self.constants.open_mind
        with _one_thread():
            similarities, posterior = self._conditioned(
                peer, own + others, len(own), self._totals[1], variance
            )
            similarity, novelty = similarities.to(rows, self.answered, len(own))
            return posterior.estimate(similarity, novelty, centred, is_regular)

    def learn(self, example: Example, variance: float) -> None:
        row = example.attributes
        own = self.by_peer.setdefault(str(row[PEER]), [])
        # Repeats would fill the pool with whatever has paid, and so bias it.
        values = {item for item in row.items() if item[0][0] != "~"}
        if not (values and any(values <= each.attributes.items() for each in reversed(own))):
            self.pool.append(example)
        own.append(example)
        self.seen += 1
        if self.seen >= self.due:
            self._fit(example, variance)
        for examples in own, self.pool:
            if len(examples) > self.constants.examples:
                examples[:] = condensed(examples, self._merging_kernel(), self.cap)

    def amend(self, row: Attributes, target: str, change: float) -> None:
        """The example that had `row`, which may have been merged since, was off by `change`."""
        if own := self.by_peer.get(str(row[PEER])):
            kernel = Kernel({name: 1 / scale.spread for name, scale in self.scales.items()})
            points = encoded([row, *(example.attributes for example in own)], kernel.names)
            index = int(kernel.distances(points[:, :1], points[:, 1:]).argmin())
            own[index] = own[index].amended(target, change)
        for index, example in enumerate(self.pool):
            if example.attributes == row:
                self.pool[index] = example.amended(target, change)

    def is_outlier(self, example: Example) -> bool:
        """Its stakes are so high that it has no say about other peers."""
        return example.stakes > OUTLIER * median_low([example.stakes, *_stakes(self.pool)])

    def _others(self, peer: str, stakes: float) -> list[Example]:
        others = [each for each in self.pool if each.attributes[PEER] != peer]
        most = OUTLIER * max(stakes, median_low([stakes, *_stakes(others)]))
        return [each for each in others if each.stakes <= most]

    def _conditioned(
        self,
        peer: str,
        examples: list[Example],
        own: int,
        weights: dict[str, float],
        variance: float,
    ) -> tuple[Similarities, Posterior]:
        """What was worked out for the latest few peers is used again, as far as it still holds."""
        similarities, posterior = self._latest.pop(peer, (None, None))
        if not similarities or similarities.weights != weights:
            similarities = Similarities(weights)
        if changed := similarities.examples != examples:
            similarities.update(examples)
        if changed or not posterior or posterior.sample.variance != variance:
            sample = Sample.of(examples, own, variance)
            posterior = Posterior(sample, similarities.matrix, self.noise, self.constants.noise)
        self._latest[peer] = similarities, posterior
        if len(self._latest) > _LATEST:
            del self._latest[next(iter(self._latest))]
        return similarities, posterior

    def _relative_weights(self) -> dict[str, float]:
        return {name: weight * self.scales[name].spread for name, weight in self.weights.items()}

    def _floors(self, scales: Scales) -> dict[str, float]:
        """They fade as evidence comes: the early ones to nothing, and the rest to a quarter."""
        span, variety, seen = self.constants.open_mind, self.constants.variety, self.due - 1
        early = max(span - seen, 0) / (span + 10 * seen + 1e-9)
        lasting = max(1 / (1 + (seen / _SETTLING) ** 2), 0.25)
        drift = lasting * self.constants.drift * scales[MEETING].spread
        return floors(scales, self.answered, variety * lasting, variety * early) | {MEETING: drift}

    def _total_weights(self, scales: Scales, least: dict[str, float]) -> dict[str, float]:
        """Spreads are rounded, so that a slightly wider range leaves the kernel as it is."""
        weights = {}
        for name, floor in least.items():
            spread = 2 ** (round(4 * math.log2(scales[name].spread)) / 4)
            weights[name] = min(floor / spread + self.weights.get(name, 0.0), MOST / spread)
        return {name: weight for name, weight in weights.items() if weight}

    def _merging_kernel(self) -> Kernel:
        """It goes by the evidence. Any other attribute may yet matter, and counts a little."""
        least = self._floors(self.scales)
        for name in least.keys() - {MEETING, TIME}:
            least[name] = 0.1 * least[name] + 0.03 * self.scales[name].recurrence
        return Kernel(self._total_weights(self.scales, least))

    def _fit(self, latest: Example, variance: float) -> None:
        self.due = self.seen + 1 + min(self.seen // 8, self.constants.examples // 2)
        peer = str(latest.attributes[PEER])
        examples = self.by_peer[peer] + self._others(peer, latest.stakes)
        recent = (example.attributes for example in (latest, *self.pool[-4:]))
        scales = surveyed([each.attributes for each in examples], chain(*recent, self.weights))
        # What is constant with this peer may still matter with another.
        idle = [name for name in self.weights if not scales[name].varies][-16:]
        kept = {name: self.weights[name] for name in idle}
        idle_scales = {name: self.scales[name] for name in idle}
        self.scales, self._totals = scales, None
        self._latest.clear()
        vars(self).pop("strong", None)
        if self.seen >= 3:
            sample = Sample.of(examples, len(self.by_peer[peer]), variance)
            start = self._relative_weights(), self.noise
            step = 0.6 if self.seen < 4 * self.constants.examples else 0.3
            with _one_thread():
                found, self.noise = fitted(
                    examples, sample, scales, self._floors(scales), start, step, self.constants
                )
            self.weights = {name: weight / scales[name].spread for name, weight in found.items()}
        self.scales, self.weights = scales | idle_scales, self.weights | kept


def _stakes(examples: list[Example]) -> Iterable[float]:
    """Those of each peer."""
    return {each.attributes[PEER]: each.stakes for each in examples}.values()


@contextmanager
def _one_thread() -> Iterator[None]:
    """On matrices this small, BLAS threads only get in each other's way."""
    with _lock, _blas().limit(limits=1):
        yield


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
