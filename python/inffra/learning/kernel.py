"""How far apart rows of attributes are, and the least that each attribute is taken to matter."""

from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from inffra.learning.constants import Constants
from inffra.learning.examples import LAST_MOVE, MEETING, PEER, TIME, Attributes
from inffra.learning.filters import Floats

MOST = 8.0
"""The largest weight of an attribute, for a distance as large as its spread."""


def considered(rows: Iterable[Attributes], weighted: Iterable[str], hints: bool) -> list[str]:
    """The names of the clocks, of the values in `rows`, of those `weighted`, and of any hints."""
    present: dict[str, float | str] = {}
    for row in rows:
        present.update(row)
    present.pop(PEER, None)
    values = [name for name in present if name[0] != "~"]
    return list(dict.fromkeys([MEETING, TIME, *values, *weighted, *(present if hints else ())]))


class Kernel:
    """The attributes that vary among some examples, and among the rows that are asked about.

    After a run of refusals, the evidence says that nothing matters, and the agent would stop
    exploring. So the agent's own choices have a floor under their weights, and so does time. The
    others have one at first. A symbol has it only as far as it recurs, so ids count for nothing.
    """

    def __init__(
        self,
        names: Sequence[str],
        matrix: Floats,
        count: int,
        constants: Constants,
        seen: int,
        is_choice: Callable[[str], bool],
    ) -> None:
        """`matrix` encodes `count` examples and then the rows. There have been `seen` in all."""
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
        self._recurrence = self._recurrences(matrix[names.index(TIME)])
        self.floors = self._floors(constants, seen, is_choice)

    def distances(self, weights: Mapping[str, float]) -> Floats:
        """From each example to each example, and then to each row."""
        return self._weighted(weights, self.floors)

    def merging_distances(self, weights: Mapping[str, float]) -> Floats:
        """These go by the evidence. Any other attribute may yet matter, and counts a little."""
        clocks = self._recurrence == 0
        return self._weighted(
            weights, self.floors * np.where(clocks, 1, 0.1) + 0.03 * self._recurrence
        )

    def _weighted(self, weights: Mapping[str, float], floors: Floats) -> Floats:
        given = np.array([weights.get(name, 0.0) for name in self.names]) * self.spreads
        totals = np.minimum(floors + given, MOST) / self.spreads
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
        differs: Floats = np.multiply(line[: self._count, None] != line, weight)
        return differs

    def _recurrences(self, times: Floats) -> Floats:
        """From 0 if no example's symbol has come up in another encounter, to 1 if half have."""
        shares = np.array([name not in (MEETING, TIME) for name in self.names], np.float64)
        elsewhen = times[: self._count, None] != times
        for index in np.flatnonzero(~self._numeric).tolist():
            line = self._matrix[index]
            repeats = ((line[: self._count, None] == line) & elsewhen).any(axis=1).sum()
            shares[index] = min(1.0, 2 * (repeats + 1) / (self._count + 2)) ** 2
        return shares

    def _floors(self, constants: Constants, seen: int, is_choice: Callable[[str], bool]) -> Floats:
        """The attributes of one kind share a floor, so that many do not make all rows unlike."""
        span = constants.open_mind
        early = max(span - seen, 0) / (span + 10 * seen + 1e-9)
        choices = np.array([name[0] != "~" and is_choice(name) for name in self.names], bool)
        hints = np.array([name[0] == "~" for name in self.names], bool)
        recalled = np.array([name.startswith(LAST_MOVE) for name in self.names], bool)
        floors = np.zeros(len(self.names))
        for kind, weight, power in (
            (choices, 1.0, 0.5),
            (~choices & ~hints, early, 0.5),
            (hints & ~recalled, early / 2, 1.0),
        ):
            shares = self._recurrence * kind
            floors += shares * (weight * constants.variety / max(shares.sum(), 1.0) ** power)
        if self.names[:1] == [MEETING]:
            floors[0] = constants.drift * self.spreads[0]
        return floors


def _spreads(matrix: Floats) -> Floats:
    """The range of each line, but for values that lie absurdly far from the others."""
    gaps = matrix - np.sort(matrix)[:, matrix.shape[1] // 2, None]
    sizes, apart = np.abs(gaps), gaps != 0
    usual = np.exp(np.log(sizes + ~apart).sum(axis=1) / apart.sum(axis=1))
    near = np.where(sizes <= 1e6 * usual[:, None], gaps, 0.0)
    spreads: Floats = near.max(axis=1, initial=0) - near.min(axis=1, initial=0)
    return np.maximum(spreads, 1e-100)
