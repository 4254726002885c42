"""How far apart rows of attributes are, and the least that each attribute is taken to matter."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from inffra.learning.constants import Constants
from inffra.learning.examples import MEETING, PEER, TIME, Attributes
from inffra.learning.filters import Floats

MOST = 8.0
"""The largest weight of an attribute, for a distance as large as its spread."""


def considered(rows: Iterable[Attributes], wanted: Iterable[str], hints: bool) -> list[str]:
    """The attributes that have a floor in `rows`, and then those `wanted`."""
    present: dict[str, float | str] = {}
    for row in rows:
        present.update(row)
    assumed = [name for name in present if name[0] != "~"]
    return list(dict.fromkeys([MEETING, PEER, TIME, *assumed, *wanted, *(present if hints else ())]))


class Kernel:
    """The attributes that vary among some examples, and among the rows that are asked about.

    After a run of refusals, the evidence says that nothing matters, and the agent would stop
    exploring. So the values in steps, the peer and time have a floor under their weights. A symbol
    has it only as far as it recurs, so that ids count for nothing.
    """

    def __init__(
        self, names: Sequence[str], matrix: Floats, count: int, constants: Constants, seen: int, met: bool
    ) -> None:
        """`matrix` encodes `count` examples and then the rows. The peer has been `met` before."""
        self._count, self._width = count, matrix.shape[1]
        varying = np.flatnonzero((matrix != matrix[:, :1]).any(axis=1)).tolist()
        distinct = {matrix[line].tobytes(): line for line in reversed(varying)}
        lines = sorted(distinct.values())
        self.names = [names[line] for line in lines]
        self.constant = set(names).difference(names[line] for line in varying)
        self._matrix = matrix[lines]
        self._numeric = np.array([name[-1] == "#" for name in self.names], bool)
        self.spreads = np.ones(len(lines))
        self.spreads[self._numeric] = _spreads(self._matrix[self._numeric])
        self.floors = self._floors(matrix[names.index(TIME)], constants, seen, met)
        self._most = constants.x_most

    def distances(self, weights: Mapping[str, float], extra: float = 0.0) -> Floats:
        """The weighted distance from each example to each example, and then to each row."""
        given = np.array([weights.get(name, 0.0) for name in self.names])
        totals = np.minimum(self.floors + given * self.spreads + extra * self._real, self._most) / self.spreads
        total = np.zeros((self._count, self._width))
        for index, weight in enumerate(totals.tolist()):
            if weight:
                total += self._gaps(index, weight)
        return total

    def relative_distances(self) -> NDArray[np.float32]:
        """A flat matrix for each attribute, in units of its spread."""
        each = np.empty((len(self.names), self._count * self._width), np.float32)
        for index, spread in enumerate(self.spreads.tolist()):
            np.minimum(self._gaps(index, 1 / spread).ravel(), 1e6, out=each[index])
        return each

    def _gaps(self, index: int, weight: float) -> Floats:
        line = self._matrix[index]
        if self._numeric[index]:
            line = (line - line[0]) * weight
            gaps: Floats = line[: self._count, None] - line
            return np.abs(gaps, out=gaps)
        return np.multiply(line[: self._count, None] != line, weight)

    def _floors(self, times: Floats, constants: Constants, seen: int, met: bool) -> Floats:
        real = np.array([name not in (MEETING, PEER, TIME) for name in self.names], np.float64)
        elsewhen = times[: self._count, None] != times
        for index in np.flatnonzero(real * ~self._numeric).tolist():
            line = self._matrix[index]
            repeats = ((line[: self._count, None] == line) & elsewhen).any(axis=1).sum()
            real[index] = min(1.0, 2 * (repeats + 1) / (self._count + 2)) ** 2
        self._real = real
        k = constants.x_k
        youth = max(0.0, 1.1 * k / (k + seen) - 0.1)
        floors = np.zeros(len(real))
        kinds = np.array([3 if n.startswith("~last") else 2 if n[0] == "~" else 1 if n.startswith("its ") else 0 for n in self.names])
        for kind, weight, power in (0, 1.0, constants.x_pow), (1, youth, constants.x_pow), (2, youth * constants.x_hint, 1.0):
            part = real * (kinds == kind)
            floors += part * weight * constants.variety / max(part.sum(), 1.0) ** power
        for index, name in enumerate(self.names[:2]):
            if name == MEETING:
                floors[index] = constants.drift * self.spreads[index]
            elif name == PEER:
                floors[index] = constants.x_peer * (1 if met else youth)
        return floors


def _spreads(matrix: Floats) -> Floats:
    """The range of each line, but for values that lie absurdly far from the others."""
    gaps = matrix - np.sort(matrix)[:, matrix.shape[1] // 2, None]
    sizes, apart = np.abs(gaps), gaps != 0
    usual = np.exp(np.log(sizes + ~apart).sum(axis=1) / apart.sum(axis=1))
    near = np.where(sizes <= 1e6 * usual[:, None], gaps, 0.0)
    spreads: Floats = near.max(axis=1, initial=0) - near.min(axis=1, initial=0)
    return spreads
