"""Online linear models on one-hot features, each also crossed with the peer and the move."""

from collections.abc import Iterator
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Context = tuple[str, str | int]
"""What a feature is crossed with: ("all", 0), ("peer", name) or ("move", number)."""

_LAST_MOVE = 20
"""Later moves count as this one, so that long encounters add no weights."""


class Evidence(Protocol):
    """What is known before one step of a frame, for each of some candidates."""

    key: str
    """Which step it is. Each has a model of its own."""
    features: NDArray[np.intp]
    """A column of feature numbers for each candidate, padded with 0."""
    conversations: list[tuple[str, ...]]
    """What tells each candidate's exact conversation from any other."""
    memo: dict[Any, Any]


class Regression:
    """A score for each candidate: the sum of its features' weights in three contexts.

    Each weight takes large steps while it has seen little error and smaller ones later, as in
    AdaGrad, but never stops. Steps also shrink with the number of features. So one rule serves
    both a handful of telling features and dozens of weak ones.
    """

    def __init__(self, step: float, slowest: float) -> None:
        self._step = step
        self._slowest = slowest
        self._tables: dict[tuple[str, Context], Floats] = {}
        """A row of weights, and a row of the squared errors that each has seen."""

    def score(self, evidence: Evidence, peer: str, move: int) -> Floats:
        general, by_peer, by_move = (
            table[0].take(evidence.features, mode="clip")
            for table in self._contexts(evidence, peer, move)
        )
        scores: Floats = (general + by_peer + by_move).sum(axis=0)
        return scores

    def learn(self, evidence: Evidence, peer: str, move: int, error: float, size: float) -> None:
        """Move the score of the one candidate in `evidence` towards `error`, of squared `size`."""
        features = evidence.features[:, 0]
        step = self._step * error / len(features) ** 0.5
        for table in self._contexts(evidence, peer, move):
            weights, seen = table
            seen[features] += size
            weights[features] += step * np.maximum((1 + seen[features]) ** -0.5, self._slowest)

    def entries(self) -> Iterator[tuple[str, Context, int, float, float]]:
        """Each trained weight: its key, context, feature, value and squared errors."""
        for (key, context), table in self._tables.items():
            for feature in table.any(axis=0).nonzero()[0].tolist():
                yield key, context, feature, *table[:, feature].tolist()

    def restore(self, key: str, context: Context, feature: int, value: float, seen: float) -> None:
        self._table(key, context, feature)[:, feature] = value, seen

    def _contexts(self, evidence: Evidence, peer: str, move: int) -> list[Floats]:
        if "highest" not in evidence.memo:
            evidence.memo["highest"] = int(evidence.features.max())
        contexts: list[Context] = [("all", 0), ("peer", peer), ("move", min(move, _LAST_MOVE))]
        return [self._table(evidence.key, each, evidence.memo["highest"]) for each in contexts]

    def _table(self, key: str, context: Context, feature: int) -> Floats:
        table = self._tables.get((key, context))
        if table is None or table.shape[1] <= feature:
            grown = np.zeros((2, feature + feature // 2 + 2))
            if table is not None:
                grown[:, : table.shape[1]] = table
            table = self._tables[key, context] = grown
        return table
