"""Gaussian process regression on attributes, which learns how much each of them matters.

An estimate is a weighted sum over past examples, like the paper's σ, but with a learned similarity:

    k(x, x') = 1 + exp(-Σ weight · distance)

A distance is 0 or 1 between symbols, and the difference between numbers. The weights maximise the
marginal likelihood (automatic relevance determination). See chapters 2 and 5 of Rasmussen and
Williams, "Gaussian Processes for Machine Learning" (2006).
"""

import math
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from dataclasses import dataclass, field
from itertools import chain
from statistics import median_low

import numpy as np
from threadpoolctl import ThreadpoolController

from inffra.learning.constants import Constants
from inffra.learning.examples import MEETING, PEER, Attributes, Example, Examples, encoded, merged
from inffra.learning.filters import Floats
from inffra.learning.kernel import MOST, Kernel, considered

_lock = threading.Lock()
_OUTLIER = 100
"""Another peer's examples do not count if its stakes are this many times the usual ones."""


@dataclass(slots=True)
class Posterior:
    """What some examples say of some rows of attributes."""

    examples: list[Example]
    names: list[str]
    targets: Floats
    """A row for each example, and a column for each of `names`."""
    shares: Floats
    """Each row's weight on each example. What they lack of 1 is the weight of the prior."""
    deviations: Floats
    """Each row's standard deviation, for a target that ranges from 0 to 1."""


@dataclass
class GaussianProcess:
    """The examples of one question. For a peer it goes by that peer's, and by a pool of others'."""

    constants: Constants
    cap: float = math.inf
    """The most observations that one example stands for. A low one lets old ones fade."""
    by_peer: dict[str, Examples] = field(default_factory=dict)
    pool: Examples = field(default_factory=Examples)
    weights: dict[str, float] = field(default_factory=dict)
    """What the evidence adds to the least weight of each attribute."""
    strong: list[str] = field(default_factory=list)
    """The attributes for which that is much."""
    noise: float = 0.1
    scale: float = 0.5
    seen: int = 0
    due: int = 3
    """When the weights are next fitted: often at first, and then more rarely."""

    def predict(self, rows: Sequence[Attributes], stakes: float) -> Posterior:
        names = considered(rows, self.weights, self.seen < 10 * self.constants.x_k)
        examples, matrix = self._relevant(str(rows[0][PEER]), stakes, names)
        count = len(examples)
        if not count:
            return Posterior([], [], np.zeros((0, 0)), np.zeros((len(rows), 0)), np.full(len(rows), 0.5**0.5))
        matrix = np.hstack([matrix, encoded(rows, names)])
        kernel = Kernel(names, matrix, count, self.constants, self.seen, bool(rows[0][MEETING]))
        similarity = np.exp(-kernel.distances(self.weights))
        names, targets = target_matrix(examples)
        counts = np.array([example.count for example in examples])
        with _one_thread():
            noises, _ = self._noises(similarity, examples, targets, counts, self.noise)
            known, asked = 1 + similarity[:, :count], 1 + similarity[:, count:]
            known[np.diag_indices(count)] += noises[:count] / counts
            shares = np.linalg.solve(known, asked)
        variances = np.maximum(2 - (shares * asked).sum(axis=0), 0)
        variances *= (variances / (variances + noises[count:])) ** self.constants.x_kg
        return Posterior(examples, names, targets, shares.T, np.sqrt(variances) / 2)

    def _noises(self, similarity, examples, targets, counts, noise):
        count = len(examples)
        earlier = similarity[:, :count] * _lower(count)
        nearest = earlier.argmax(axis=1)
        repeated = earlier[np.arange(count), nearest] > self.constants.x_rep
        gaps = ((targets - targets[nearest]) ** 2).sum(axis=1) / (1 / counts + 1 / counts[nearest])
        scatter = np.array([example.scatter for example in examples]) + gaps * repeated
        near = similarity ** self.constants.x_near
        evidence, prior = (counts - 1 + repeated) @ near, self.constants.x_nu
        local = (scatter @ near / self.scale + prior * noise) / (evidence + prior)
        return np.maximum(local, self.constants.noise), prior / (evidence + prior)

    def learn(self, example: Example, scale: float) -> None:
        """`scale` is the variance that the targets are taken to have, in all."""
        peer = str(example.attributes[PEER])
        self.by_peer[peer] = self._with(self.by_peer.get(peer) or Examples(), example)
        self.pool = self._with(self.pool, example)
        self.seen += 1
        self.scale = scale
        if self.seen >= self.due:
            self.due = self.seen + 1 + min(self.seen // 8, self.constants.examples // 2)
            with _one_thread():
                self._fit(example, scale)

    def amend(self, attributes: Attributes, target: str, change: float) -> None:
        """The example that had `attributes`, which may have been merged since, was off by that."""
        names = list(attributes)
        for examples in self.by_peer.get(str(attributes[PEER])), self.pool:
            if examples:
                matrix = np.hstack([examples.matrix(names), encoded([attributes], names)])
                kernel = Kernel(names, matrix, len(examples.items), self.constants, self.seen, True)
                gaps = kernel.relative_distances().sum(axis=0).reshape(len(examples.items), -1)
                index = int(gaps[:, -1].argmin())
                examples.items[index] = examples.items[index].amended(target, change)

    def _relevant(self, peer: str, stakes: float, names: list[str]) -> tuple[list[Example], Floats]:
        """The peer's own examples and the other peers' in the pool, and their attributes."""
        own, pool = self.by_peer.get(peer) or Examples(), self.pool.items
        others = [index for index, each in enumerate(pool) if each.attributes[PEER] != peer]
        if not others:
            return own.items[:], own.matrix(names)
        by_peer = {pool[index].attributes[PEER]: pool[index].stakes for index in others}
        most = _OUTLIER * max(stakes, median_low([stakes, *by_peer.values()]))
        others = [index for index in others if pool[index].stakes <= most]
        matrix = np.hstack([own.matrix(names), self.pool.matrix(names)[:, others]])
        return [*own.items, *(pool[index] for index in others)], matrix

    def _with(self, examples: Examples, new: Example) -> Examples:
        """Where there is no room, the most similar pairs merge. The latest stay as they are."""
        items = examples.items
        items.append(new)
        if len(items) <= self.constants.examples:
            return examples
        older, names = len(items) * 3 // 4, considered([new.attributes], self.weights, True)
        kernel = Kernel(names, examples.matrix(names)[:, :older], older, self.constants, self.seen, True)
        distances = kernel.distances(self.weights, self.constants.x_eps)
        distances[np.tril_indices(older)] = np.inf
        gone = set()
        for _ in range(len(items) // 4):
            first, second = divmod(int(distances.argmin()), older)
            if items[first].count > items[second].count:
                first, second = second, first
            items[second] = merged(items[first], items[second], self.cap)
            distances[first] = distances[:, first] = np.inf
            gone.add(first)
        return Examples(example for index, example in enumerate(items) if index not in gone)

    def _fit(self, latest: Example, scale: float) -> None:
        """A few steps of Rprop on the logarithms of the weights and of the noise."""
        rows = [example.attributes for example in self.pool.items[-8:]]
        names = considered(rows, self.weights, True)
        examples, matrix = self._relevant(str(latest.attributes[PEER]), latest.stakes, names)
        kernel = Kernel(names, matrix, len(examples), self.constants, self.seen, bool(latest.attributes[MEETING]))
        counts = np.array([example.count for example in examples])
        _, raw = target_matrix(examples)
        targets = (raw - counts @ raw / counts.sum()) / scale**0.5
        # The pool merges across peers, so its scatter is more than noise.
        own = self.by_peer[str(latest.attributes[PEER])].items
        scatter = sum(example.scatter for example in own) / scale
        repeats = sum(example.count - 1 for example in own)
        # Each distance is a share of its attribute's spread here, so one set of bounds serves all.
        each, floors, spreads = kernel.relative_distances(), kernel.floors, kernel.spreads
        least, most = 0.01, self.constants.x_most
        start = np.array([self.weights.get(name, 0.0) for name in kernel.names]) * spreads
        values = np.append(start.clip(least, most), self.noise)
        lower = np.append(np.full(len(start), least), self.constants.noise)
        upper = np.append(np.full(len(start), most), 2.0)
        steps, signs = np.full(len(values), 0.6 if self.seen < self.constants.x_slow else 0.3), np.zeros(len(values))
        doubt = np.array([self.constants.x_last if n.startswith('~last') else 1 for n in kernel.names]) * self.constants.parsimony
        for _ in range(4):
            weights, noise = values[:-1], values[-1]
            total = (floors + weights - least).astype(np.float32)
            similarity = np.exp(-(total @ each)).reshape(len(counts), -1).astype(np.float64)
            noises, part = self._noises(similarity, examples, raw, counts, noise)
            inverse = np.linalg.inv(1 + similarity + np.diag(noises / counts))
            solved = inverse @ targets
            slope = solved @ solved.T - inverse
            by_weight = -each @ (slope * similarity).ravel().astype(np.float32) / 2
            by_weight -= doubt / (weights + 0.1) / 2
            within = scatter / noise - repeats
            by_noise = slope.diagonal() @ (part * noise / counts) + self.constants.x_within * within - 2 * np.log(noise / self.constants.x_n0) / 4
            turn = np.sign(np.append(by_weight, by_noise))
            steps *= np.choose((turn * signs).astype(int) + 1, [0.4, 1.0, 1.3])
            values, signs = (values * np.exp(turn * steps)).clip(lower, upper), turn
        fitted = zip(kernel.names, values.tolist(), spreads.tolist(), strict=False)
        kept = {name: w for name, w in self.weights.items() if name in kernel.constant}
        self.weights = kept | {name: w / spread for name, w, spread in fitted if w > least}
        self.strong = [name for name, w in zip(kernel.names, values, strict=False) if w > 0.3]
        self.noise = float(values[-1])


def target_matrix(examples: Iterable[Example]) -> tuple[list[str], Floats]:
    """The names of the targets, and a row of them for each example."""
    rows = [example.targets for example in examples]
    names = {name: index for index, name in enumerate(dict.fromkeys(chain.from_iterable(rows)))}
    matrix = np.zeros((len(rows), len(names)))
    places = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    columns = list(map(names.__getitem__, chain.from_iterable(rows)))
    matrix[places, columns] = [value for row in rows for value in row.values()]
    return list(names), matrix


@lru_cache(maxsize=8)
def _triangle(size: int) -> Floats:
    return np.tri(size, k=-1)


def _lower(count: int) -> Floats:
    return _triangle(1 << count.bit_length())[:count, :count]


@contextmanager
def _one_thread() -> Iterator[None]:
    """On matrices this small, BLAS threads only get in each other's way."""
    with _lock, _blas().limit(limits=1):
        yield


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
