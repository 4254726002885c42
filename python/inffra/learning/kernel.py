"""How far apart rows of attributes are, and the least that each attribute is taken to matter."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from inffra.learning.examples import LAST_MOVE, MEETING, TIME, Attributes, Example, encoded
from inffra.learning.filters import Floats
from inffra.learning.scales import Scales

MOST = 8.0
"""The largest weight of an attribute, for a distance as large as its spread."""


def floors(scales: Scales, answered: str, lasting: float, early: float) -> dict[str, float]:
    """The least weight of each attribute that varies, for a distance as large as its spread.

    After a run of refusals, the evidence says that nothing matters, and the agent would stop
    exploring. So its choices in the `answered` step have a `lasting` floor, and the rest an `early`
    one. The attributes of one kind share theirs, so that many do not make all rows unlike.
    """

    def kind(name: str) -> tuple[float, float]:
        if name in (MEETING, TIME) or name.startswith(LAST_MOVE):
            return 0.0, 0.0
        if name[0] == "~":
            return early / 2, 1.0
        is_choice = name.startswith(answered) and not name.startswith("its ")
        return (lasting if is_choice else early), 0.5

    kinds = {name: kind(name) for name, scale in scales.items() if scale.varies}
    sizes: dict[tuple[float, float], float] = Counter()  # type: ignore[assignment]
    for name, each in kinds.items():
        sizes[each] += scales[name].recurrence
    return {
        name: scales[name].recurrence * weight / max(sizes[weight, power], 1.0) ** power
        for name, (weight, power) in kinds.items()
    }


class Kernel:
    """The distance Σ weight · gap. A gap is 0 or 1 between symbols, and numbers are subtracted."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.names = sorted(weights, key=lambda name: name[-1] != "#")
        numeric = np.array([name[-1] == "#" for name in self.names], bool)[:, None, None]
        self._weights = np.array([weights[name] for name in self.names])[:, None, None]
        self._caps = np.where(numeric, 1e6 / self._weights, 1.0)

    def distances(self, one: Floats, other: Floats) -> Floats:
        """From each column of `one` to each of `other`. Both encode this kernel's names."""
        distances: Floats = self.each(one, other).sum(axis=0)
        return distances

    def each(self, one: Floats, other: Floats) -> Floats:
        """The same for each attribute alone."""
        gaps: Floats = np.subtract(one[:, :, None], other[:, None, :], order="C")
        np.minimum(np.abs(gaps, out=gaps), self._caps, out=gaps)
        gaps *= self._weights
        return gaps


class Similarities:
    """Those among a list of examples, which are kept as the list changes."""

    def __init__(self, weights: Mapping[str, float]) -> None:
        self.weights, self._kernel = weights, Kernel(weights)
        self.examples: Sequence[Example] = ()
        self.matrix = np.zeros((0, 0))
        self._points = np.zeros((len(weights), 0))

    def update(self, examples: Sequence[Example]) -> None:
        places = {example: place for place, example in enumerate(self.examples)}
        order = np.array([places.get(example, -1) for example in examples])
        new = np.flatnonzero(order < 0).tolist()
        if len(new) == len(order):
            self._points, self.matrix = (
                np.empty((len(self.weights), len(new))),
                np.empty((len(new),) * 2),
            )
        else:
            self._points, self.matrix = (
                self._points[:, order],
                self.matrix[order].take(order, axis=1),
            )
        self._points[:, new] = encoded([examples[i].attributes for i in new], self._kernel.names)
        self.matrix[new] = added = np.exp(
            -self._kernel.distances(self._points[:, new], self._points)
        )
        self.matrix[:, new], self.examples = added.T, examples

    def to(self, rows: Sequence[Attributes], answered: str, own: int) -> tuple[Floats, Floats]:
        """Each example's similarity to each row, and each row's novelty.

        That is how far its numbers in the `answered` step lie from those of the first `own`.
        """
        names = self._kernel.names
        each = self._kernel.each(encoded(rows, names), self._points)
        chosen = [name.startswith(answered) and name[-1] == "#" for name in names]
        novelty = each[chosen, :, :own].sum(axis=0).min(axis=1, initial=float(any(chosen)))
        return np.exp(-each.sum(axis=0)).T, novelty
