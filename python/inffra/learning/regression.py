"""Online linear models on one-hot features, each also crossed with the peer and the move."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from operator import add
from typing import Any, Protocol

import numpy as np

from inffra.learning.slots import Slots, Values, look_up

Context = tuple[str, str | int]
"""What a feature is crossed with: ("all", 0), ("peer", name) or ("move", number)."""

_LAST_MOVE = 20
"""Later moves count as this one, so that long encounters add no weights."""
_UNSEEN: dict[Hashable, int] = {}


class Evidence(Protocol):
    """What is known before one step of a frame, for each of some candidates."""

    key: str
    """Which step it is. Each has a model of its own."""
    is_action: bool
    shared: list[str]
    """The features that all the candidates have."""
    varying: list[Sequence[str]]
    """Their other features, in layers that hold one for each candidate, or padding."""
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
        self._table = Slots()
        """Each weight, and the squared errors that it has seen."""
        self._slots: dict[tuple[str, Context], dict[Hashable, int]] = defaultdict(dict)
        self._sizes: dict[str, int] = defaultdict(int)
        """How many weights each key has. Look-ups hold for as long as that does."""

    def score(
        self,
        evidence: Evidence,
        peer: str,
        move: int,
        link: Callable[[Values, float], Values] = add,
        offset: float = 0.0,
    ) -> Values:
        """`link(score, offset)` for each candidate. Those with no weight of their own share one."""
        shared, varying, places = self._look_up(evidence, peer, move)
        score = sum(map(self._table.firsts.__getitem__, shared), 0.0)
        if varying is None:
            return link(score, offset)
        scores = np.add.reduce(self._table.first.take(varying), initial=score)
        linked: Values = np.asarray(link(scores, offset)).take(places)
        return linked

    def learn(self, evidence: Evidence, peer: str, move: int, error: float, size: float) -> None:
        """Move the score of the one candidate in `evidence` by `error`, whose square is `size`."""
        slots, _, _ = self._look_up(evidence, peer, move)
        if 0 in slots:
            slots = [
                self._slot(evidence.key, context, feature)
                for context in _contexts(peer, move)
                for feature in evidence.shared
            ]
        step, slowest = self._step * error / len(evidence.shared) ** 0.5, self._slowest
        weights, seen = self._table.firsts, self._table.seconds
        for slot in slots:
            seen[slot] += size
            pace = (1 + seen[slot]) ** -0.5
            weights[slot] += step * (pace if pace > slowest else slowest)

    def has_seen(self, key: str) -> bool:
        return self._sizes[key] > 0

    def entries(self) -> Iterator[tuple[str, Context, Any, float, float]]:
        """Each weight: its key, context, feature, value and squared errors."""
        for (key, context), slots in self._slots.items():
            for feature, slot in slots.items():
                yield key, context, feature, self._table.firsts[slot], self._table.seconds[slot]

    def restore(self, key: str, context: Context, feature: str, value: float, seen: float) -> None:
        slot = self._slot(key, context, feature)
        self._table.first[slot], self._table.second[slot] = value, seen

    def _look_up(self, evidence: Evidence, peer: str, move: int) -> tuple[list[int], Any, Any]:
        stamp = peer, move, self._sizes[evidence.key]
        known = evidence.memo.get(self)
        if known is None or known[0] != stamp:
            tables = [self._slots.get((evidence.key, c), _UNSEEN) for c in _contexts(peer, move)]
            shared = [slot for table in tables for slot in look_up(table, evidence.shared)]
            layers = (look_up(table, layer) for table in tables for layer in evidence.varying)
            varying = list(filter(any, layers))
            known = evidence.memo[self] = stamp, (shared, *_distinct(varying))
        return known[1]

    def _slot(self, key: str, context: Context, feature: str) -> int:
        slots = self._slots[key, context]
        if feature not in slots:
            slots[feature] = self._table.new()
            self._sizes[key] += 1
        return slots[feature]


def _distinct(layers: list[list[int]]) -> tuple[Any, Any]:
    """An empty column and those of `layers` that have a slot, and where each candidate's is."""
    if not layers:
        return None, None
    slots = np.array([[0, *layer] for layer in layers])
    kept = np.asarray(slots.any(axis=0))
    places = kept.cumsum() * kept
    kept[0] = True
    return slots[:, kept], places[1:]


def _contexts(peer: str, move: int) -> tuple[Context, ...]:
    return ("all", 0), ("peer", peer), ("move", min(move, _LAST_MOVE))
