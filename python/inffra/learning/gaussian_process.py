"""Gaussian process regression on attributes, which learns how much each of them matters.

An estimate is a weighted sum over past examples, like the paper's σ, but with a learned similarity:

    s(x, x') = exp(-Σ weight · distance)

A distance is 0 or 1 between symbols, and the difference between numbers. The covariance is 1 + s,
and for two rows about one peer it has a second term, by which that peer differs from the others.
"""

import math
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from statistics import median_low
from typing import NamedTuple

import numpy as np
from threadpoolctl import ThreadpoolController

from inffra.learning.constants import Constants
from inffra.learning.examples import (
    MEETING,
    PEER,
    Attributes,
    Example,
    Examples,
    encoded,
    merged,
    target_matrix,
)
from inffra.learning.filters import Floats
from inffra.learning.fitting import LEAST, fitted
from inffra.learning.kernel import Kernel, considered
from inffra.learning.variances import INITIAL_NOISE, TRAIT, covariances, variances

_OUTLIER = 100
"""Another peer's examples do not count if its stakes are this many times the usual ones."""
_STRONG = 0.3
_lock = threading.Lock()


class Posterior(NamedTuple):
    """What the examples say of some rows of attributes."""

    names: list[str]
    targets: Floats
    """A row for each example, and a column for each of `names`."""
    shares: Floats
    """Each row's weight on each example. What they lack of 1 is the weight of the prior."""
    deviations: Floats
    """Each row's standard deviation, for a target from 0 to 1, as far as a try would settle it."""


@dataclass
class GaussianProcess:
    """The examples of one question: each peer's own, and a pool of the first tries with all."""

    constants: Constants
    answered: str = ""
    """The step whose values are the agent's choice. Without one, those of all its steps are."""
    cap: float = math.inf
    """The most observations that one example stands for. A low one lets old ones fade."""
    by_peer: dict[str, Examples] = field(default_factory=dict)
    pool: Examples = field(default_factory=Examples)
    weights: dict[str, float] = field(default_factory=dict)
    """What the evidence adds to the floor of each attribute's weight."""
    strong: list[str] = field(default_factory=list)
    """The attributes for which that is much."""
    noise: float = INITIAL_NOISE
    seen: int = 0
    due: int = 3
    """When the weights are next fitted: often at first, and then more rarely."""

    def predict(self, rows: Sequence[Attributes], stakes: float, scale: float) -> Posterior:
        """`scale` is the variance that the targets are taken to have, in all."""
        young = self.seen < self.constants.open_mind
        names = considered(rows, self.weights, young)
        examples, own, matrix = self._relevant(str(rows[0][PEER]), stakes, names)
        count, (answers, targets) = len(examples), target_matrix(examples)
        if not count:
            return Posterior([], targets, np.zeros((len(rows), 0)), np.full(len(rows), 0.5))
        kernel = self._kernel(names, np.hstack([matrix, encoded(rows, names)]), count)
        similarity = np.exp(-kernel.distances(self.weights))
        with _one_thread():
            noise, _, individuality = variances(
                similarity, examples, own, targets, scale, self.noise
            )
            noise = np.maximum(noise, self.constants.noise)
            individuality = self._individuality(individuality, own, count, rows[0])
            covariance = covariances(similarity, individuality)
            known, asked = covariance[:, :count], covariance[:, count:]
            known[np.diag_indices(count)] += noise[:count] / [each.count for each in examples]
            shares = np.asarray(np.linalg.solve(known, asked), np.float64)
        prior = 2 + (1 + TRAIT) * individuality[count:] ** 2
        unknown = np.maximum(prior - (shares * asked).sum(axis=0), 0)
        settled = (unknown / (unknown + noise[count:])) ** 0.7
        return Posterior(answers, targets, shares.T, np.sqrt(unknown * settled) / 2)

    def learn(self, example: Example, scale: float) -> None:
        peer = str(example.attributes[PEER])
        own = self.by_peer.get(peer) or Examples()
        # Repeats would fill the pool with whatever has paid, and so bias it.
        values = [name for name in example.attributes if name[0] != "~"]
        repeats = (own.matrix(values) == encoded([example.attributes], values)).all(axis=0)
        if not (values and repeats.any()):
            self.pool = self._with(self.pool, example)
        self.by_peer[peer] = self._with(own, example)
        self.seen += 1
        if self.seen >= self.due:
            self.due = self.seen + 1 + min(self.seen // 8, self.constants.examples // 2)
            self._fit(example, scale)

    def amend(self, attributes: Attributes, target: str, change: float) -> None:
        """The example that had `attributes`, which may have been merged since, was off by that."""
        names = considered([attributes], (), True)
        if own := self.by_peer.get(str(attributes[PEER])):
            matrix = np.hstack([own.matrix(names), encoded([attributes], names)])
            gaps = self._kernel(names, matrix, len(own.items)).relative_distances().sum(axis=0)
            index = int(gaps.reshape(len(own.items), -1)[:, -1].argmin())
            own.items[index] = own.items[index].amended(target, change)
        for index, example in enumerate(self.pool.items):
            if example.attributes == attributes:
                self.pool.items[index] = example.amended(target, change)

    def _individuality(self, found: Floats, own: int, count: int, row: Attributes) -> Floats:
        """What is particular to a little-tried peer is worth finding out if it keeps coming."""
        meetings = float(row[MEETING])
        if own == count:
            return found
        if not (own or meetings) and 10 * self.seen >= self.constants.open_mind:
            return 0 * found
        least = math.sqrt(meetings / (meetings + self.constants.horizon + 1) / (1 + own / 2))
        return np.where(found > 0, np.maximum(found, least), 0.0)

    def _kernel(self, names: list[str], matrix: Floats, count: int) -> Kernel:
        return Kernel(names, matrix, count, self.constants, self.seen, self._is_choice)

    def _is_choice(self, name: str) -> bool:
        return not name.startswith("its ") and name.startswith(self.answered)

    def _relevant(
        self, peer: str, stakes: float, names: list[str]
    ) -> tuple[list[Example], int, Floats]:
        """The peer's own examples and then the pool's, how many are its own, and their encoding."""
        own, pool = self.by_peer.get(peer) or Examples(), self.pool.items
        others = [index for index, each in enumerate(pool) if each.attributes[PEER] != peer]
        if not others:
            return own.items[:], len(own.items), own.matrix(names)
        by_peer = {pool[index].attributes[PEER]: pool[index].stakes for index in others}
        most = _OUTLIER * max(stakes, median_low([stakes, *by_peer.values()]))
        others = [index for index in others if pool[index].stakes <= most]
        matrix = np.hstack([own.matrix(names), self.pool.matrix(names)[:, others]])
        return [*own.items, *(pool[index] for index in others)], len(own.items), matrix

    def _with(self, examples: Examples, new: Example) -> Examples:
        """Where there is no room, the most similar pairs merge. The latest stay as they are."""
        items = examples.items
        items.append(new)
        if len(items) <= self.constants.examples:
            return examples
        older, names = len(items) * 3 // 4, considered([new.attributes], self.weights, True)
        kernel = self._kernel(names, examples.matrix(names)[:, :older], older)
        # As in Ward's clustering, large examples merge less readily, or one would swallow all.
        counts = np.array([example.count for example in items[:older]])
        distances = kernel.merging_distances(self.weights) / np.sqrt(
            1 / counts + 1 / counts[:, None]
        )
        stakes = np.array([example.stakes for example in items[:older]])
        distances += 1e3 * (stakes[:, None] > _OUTLIER * stakes)
        distances = np.maximum(distances, distances.T)
        distances[np.tril_indices(older)] = np.inf
        gone = set()
        for _ in range(len(items) // 4):
            first, second = divmod(int(distances.argmin()), older)
            if items[first].count > items[second].count:
                first, second = second, first
            items[second] = merged(items[first], items[second], self.cap)
            distances[first] = distances[:, first] = np.inf
            growth = (items[second].count / counts[second]) ** 0.25
            counts[second] = items[second].count
            distances[second] *= growth
            distances[:, second] *= growth
            gone.add(first)
        return Examples(example for index, example in enumerate(items) if index not in gone)

    def _fit(self, latest: Example, scale: float) -> None:
        rows = [example.attributes for example in (*self.pool.items[-4:], latest)]
        names = considered(rows, self.weights, True)
        examples, own, matrix = self._relevant(str(latest.attributes[PEER]), latest.stakes, names)
        kernel = self._kernel(names, matrix, len(examples))
        weights = np.array([self.weights.get(name, 0.0) for name in kernel.names]) * kernel.spreads
        step = 0.6 if self.seen < 4 * self.constants.examples else 0.3
        with _one_thread():
            start = np.append(weights, self.noise)
            *values, self.noise = fitted(
                kernel, examples, own, scale, start, step, self.constants
            ).tolist()
        found = list(zip(kernel.names, values, kernel.spreads.tolist(), strict=True))
        kept = [item for item in self.weights.items() if item[0] in kernel.constant][-16:]
        self.weights = dict(kept) | {name: w / spread for name, w, spread in found if w > LEAST}
        self.strong = [name for name, weight, _ in found if weight > _STRONG]


@contextmanager
def _one_thread() -> Iterator[None]:
    """On matrices this small, BLAS threads only get in each other's way."""
    with _lock, _blas().limit(limits=1):
        yield


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")
