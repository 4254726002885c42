"""Gaussian process regression on attributes: which examples it keeps, and which it goes by."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import chain
from statistics import median_low

from inffra.blas import one_blas_thread
from inffra.learning.constants import (
    LEAST_INDIVIDUALITY,
    NOISE_IN_A_LARGE_RANGE,
    NOISE_OF_A_TRY,
    OUTLIER,
)
from inffra.learning.examples import MEETING, PEER, Attributes, Example, encoded, sampling_weight
from inffra.learning.kernel import Kernel, Similarities
from inffra.learning.merging import condensed
from inffra.learning.posterior import Curiosity, Estimate, Posterior
from inffra.learning.relevance import Relevance
from inffra.learning.variances import Sample

_FEW = 8
"""Peers with fewer examples share a `_Workspace`, since most of it is the pool's."""


@dataclass
class GaussianProcess:
    """The examples of one question: each peer's own, and a pool of the first tries with all."""

    relevance: Relevance
    cap: float = math.inf
    """The most observations that one example stands for. A low one lets old ones fade."""
    by_peer: dict[str, list[Example]] = field(default_factory=dict)
    pool: list[Example] = field(default_factory=list)
    seen: int = 0
    _identity: object = field(default_factory=object)

    def predict(
        self, rows: Sequence[Attributes], stakes: float, variance: float, centred: bool
    ) -> Estimate:
        """`variance` is what the targets have, in all. The prior mean is 0 unless `centred`."""
        peer, meetings = str(rows[0][PEER]), float(rows[0][MEETING])
        examples, own = self._relevant(peer, stakes)
        if not examples:
            return Estimate.unknown(len(rows))
        relevance = self.relevance.covering(examples, rows)
        constants = relevance.constants
        # What is particular to a little-tried peer is worth finding out if it keeps coming.
        individuality = meetings / (meetings + constants.horizon + 1) / (1 + own / 2)
        is_regular = bool(own or meetings) or 10 * self.seen < constants.open_mind
        is_sampled = relevance.has_large_range and not centred
        noise = NOISE_IN_A_LARGE_RANGE if is_sampled else NOISE_OF_A_TRY
        workspace = _workspace(self._identity, peer if own >= _FEW else "")
        with one_blas_thread():
            posterior = workspace.conditioned(relevance, examples, own, variance, individuality)
            similarity, novelty = workspace.similarities.to(rows, relevance.answered, own)
            return posterior.estimate(similarity, centred, Curiosity(is_regular, noise, novelty))

    def learn(self, example: Example, variance: float) -> None:
        row, room = example.attributes, self.relevance.constants.examples
        own = self.by_peer.setdefault(example.peer, [])
        if self._is_for_pool(row, own):
            self.pool.append(example)
        own.append(example)
        self.seen += 1
        due = self.relevance.seen + min(self.relevance.seen // 8, 2 * room)
        if self.seen > due and not self.is_outlier(example):
            self._fit(example, variance)
        for examples in own, self.pool:
            if len(examples) > room:
                examples[:] = condensed(examples, Kernel(self.relevance.merging_weights), self.cap)

    def amend(self, row: Attributes, target: str, change: float, stakes: float) -> None:
        """The example that had `row`, which may have been merged since, was off by `change`."""
        if own := self.by_peer.get(str(row[PEER])):
            kernel = Kernel(
                {name: 1 / scale.spread for name, scale in self.relevance.scales.items()}
            )
            points = encoded([row, *(example.attributes for example in own)], kernel.names)
            index = int(kernel.distances(points[:, :1], points[:, 1:]).argmin())
            own[index] = own[index].amended(target, change, stakes)
        for index, example in enumerate(self.pool):
            if example.attributes == row:
                self.pool[index] = example.amended(target, change, stakes)

    def is_outlier(self, example: Example) -> bool:
        """Its stakes are so high that it has no say about other peers."""
        if example.stakes <= OUTLIER * min([each.stakes for each in self.pool], default=math.inf):
            return False
        # In a log, its stakes are 0 until a utility has come up.
        known = [each for each in self.pool if each.stakes or each.peer != example.peer]
        return example.stakes > OUTLIER * median_low([example.stakes, *_stakes(known)])

    def _is_for_pool(self, row: Attributes, own: list[Example]) -> bool:
        """Repeats would fill the pool with whatever has paid, and one peer with its own ways."""
        if not sampling_weight(self.seen, sum([each.count for each in own])):
            return False
        values = {item for item in row.items() if item[0][0] != "~"}
        return not (values and any(values <= each.attributes.items() for each in reversed(own)))

    def _relevant(self, peer: str, stakes: float) -> tuple[list[Example], int]:
        """The peer's own examples and then the pool's, and how many are its own."""
        own = self.by_peer.get(peer, [])
        others = [each for each in self.pool if each.peer != peer]
        most = OUTLIER * max(stakes, median_low([stakes, *_stakes(others)]))
        return own + [each for each in others if each.stakes <= most], len(own)

    def _fit(self, latest: Example, variance: float) -> None:
        """It is done often at first, and then more rarely."""
        examples, own = self._relevant(latest.peer, latest.stakes)
        names = chain(*(example.attributes for example in (latest, *self.pool[-4:])))
        with one_blas_thread():
            sample = Sample.of(examples, own, variance)
            self.relevance = self.relevance.refitted(examples, sample, names, self.seen)


class _Workspace:
    """The latest posterior, and the similarities behind it. They are kept only to save time."""

    def __init__(self) -> None:
        self.similarities = Similarities({})
        self._latest: tuple[object, Posterior] | None = None

    def conditioned(
        self,
        relevance: Relevance,
        examples: list[Example],
        own: int,
        variance: float,
        individuality: float,
    ) -> Posterior:
        weights, noises = relevance.weights, (relevance.noise, relevance.constants.noise)
        individuality = max(individuality, LEAST_INDIVIDUALITY)
        given = examples, own, variance, individuality, noises
        if list(self.similarities.weights.items()) != list(weights.items()):
            self.similarities, self._latest = Similarities(weights), None
        if not self._latest or self._latest[0] != given:
            self.similarities.update(examples)
            sample = Sample.of(examples, own, variance, individuality)
            self._latest = given, Posterior(sample, self.similarities.matrix, *noises)
        return self._latest[1]


@lru_cache(maxsize=256)
def _workspace(process: object, peer: str) -> _Workspace:
    """The limit is for all agents together, so that a thousand of them fit in memory."""
    return _Workspace()


def _stakes(examples: list[Example]) -> Iterable[float]:
    """Those of each peer."""
    return {each.peer: each.stakes for each in examples}.values()
