"""Θ_poss of one frame, as Python values. See prolog/inffra/prospects.pl."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import repeat, zip_longest
from operator import add, contains
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inffra.reasoner.outlines import OPEN, Outline, Outlines, Pattern, value_features
from inffra.reasoner.terms import Step

Indices = NDArray[np.intp]
Values = float | NDArray[np.float64]
"""One number for each row of a table, or one that stands for all."""
Cell = list[str]
"""The text of one value for each row, or of one that stands for all."""
Extras = list[list[str]]
"""The answers of feature/4 for each row, or nothing."""


@dataclass(eq=False, slots=True)
class Evidence:
    """What is known before one step of a frame, in each row of a table."""

    key: str
    is_action: bool
    shared: list[str]
    """The features of every row."""
    varying: list[Sequence[str]]
    """The other features, in layers that hold one for each row, or an empty text."""
    conversations: list[tuple[str, ...]]
    """The values and extra features of each row, which tell one conversation from another."""
    memo: dict[Any, Any] = field(default_factory=dict)
    """For learners to keep their look-ups of these rows."""

    @classmethod
    def of(cls, pattern: Pattern, cells: list[Cell], rows: int, *extras: Extras) -> "Evidence":
        shared = ["bias"]
        varying: list[Sequence[str]] = []
        for number, index in pattern.clues:
            features = value_features(number, cells[index])
            if len(features) == 1:
                shared += features[0]
            else:
                varying += zip_longest(*features, fillvalue="")
        clues = (cells[index] for _, index in pattern.clues)
        conversations = _by_row(list(clues), rows)
        for each in filter(None, extras):
            conversations = list(map(add, conversations, map(tuple, each)))
            if rows == 1:
                shared += each[0]
            else:
                varying += zip_longest(*each, fillvalue="")
        return cls(pattern.key, pattern.is_action, shared, varying, conversations)


def _by_row(cells: list[Cell], rows: int) -> list[tuple[str, ...]]:
    columns = [cell if len(cell) == rows else repeat(cell[0], rows) for cell in cells]
    return list(zip(*columns, strict=True)) if cells else [()] * rows


def read_cells(
    reply: Sequence[Any], inherited: Sequence[Cell] = (), rows: list[int] | None = None
) -> list[Cell]:
    """See `value_cells/4`. `rows` picks from the `inherited` cells."""
    lengths, text = reply
    lines, end, cells = text.split("\n"), 0, []
    for length in lengths:
        if length > 0:
            start, end = end, end + length
            cells.append(lines[start:end])
        else:
            cells.append(_taken(inherited[-length - 1], rows))
    return cells


def read_extras(text: str) -> Extras:
    """Each row's features are lines, and end with the line `_`."""
    if not text.strip("_\n"):
        return []
    extras: Extras = [[]]
    for line in text.split("\n"):
        if line == OPEN:
            extras.append([])
        else:
            extras[-1].append(line)
    return extras[:-1]


@dataclass(eq=False, slots=True)
class Column:
    """One remaining step of a frame."""

    pattern: Pattern
    own: bool
    cells: list[Cell]
    """The values of the pattern's variables."""
    utility: Values
    evidence: Evidence | None
    _sent: tuple[int, Step] | None = None

    def step(self, row: int) -> Step:
        """The ground step in one row. A cached table is often asked for the same one."""
        if self._sent is None or self._sent[0] != row:
            self._sent = row, Step.written(self.text(row))
        return self._sent[1]

    def text(self, row: int) -> str:
        """The step in one row."""
        return self.pattern.template.format(*map(_item, self.cells, repeat(row)))

    def texts(self) -> Cell:
        rows = max(map(len, self.cells), default=1)
        if rows == 1:
            return [self.text(0)]
        columns = [cell if len(cell) > 1 else repeat(cell[0]) for cell in self.cells]
        return list(map(self.pattern.template.format, *columns))

    def has_open(self) -> bool:
        return any(map(contains, self.cells, repeat(OPEN)))

    def is_open(self, row: int) -> bool:
        return any(_item(cell, row) == OPEN for cell in self.cells)

    def taken(self, rows: list[int] | None) -> "Column":
        """Its steps in `rows` alone."""
        cells = [_taken(cell, rows) for cell in self.cells]
        return Column(self.pattern, self.own, cells, 0.0, None)


def _item(cell: Cell, row: int) -> str:
    return cell[row if len(cell) > 1 else 0]


def _taken(items: list[Any], rows: list[int] | None) -> list[Any]:
    return items if rows is None or len(items) <= 1 else [items[row] for row in rows]


@dataclass(eq=False, slots=True)
class Table:
    """The ways to go on with one frame. Rows that share the agent's own choice form a group."""

    frame: str
    outline: Outline
    rows: int
    groups: int
    cells: list[Cell]
    chosen: list[int]
    """Which of `cells` the agent chooses."""
    columns: list[Column]
    open: bool
    """Some variable of the peer's has no value, not even from a case."""
    guessed: bool
    """Some variable of the peer's is open, whether or not it has values from cases."""
    recalled: bool
    """It rests on stored cases, so remembering an encounter outdates it."""
    starts: Indices | None = None
    """The first row of each group, or None where each row is one."""
    shares: Values = 1.0
    """P(ϑ_p | ϑ_s, F, w): the chance of each row, given its group."""
    origins: Indices | None = None
    """In a sequel, the preceding row that each group goes on from. None if they pair off."""
    sources: list[int] | None = None
    """The same for each row."""
    sequels: Sequence["Table"] = ()
    """The frames that take up its `then`."""

    @classmethod
    def of(
        cls,
        reply: Sequence[Any],
        outlines: Outlines,
        inherited: Sequence[Cell] = (),
        answered: Extras | None = None,
    ) -> "Table":
        frame, turns, status, (groups, sizes, origins, sigmas), chosen, texts, steps, then = reply
        rows = sum(sizes) or groups
        sources = origins or None
        if sizes and answered is not None:
            sources = np.repeat(origins or range(groups), sizes).tolist()
        cells = read_cells(texts, inherited, sources)
        outline = outlines[frame]
        columns = []
        patterns = outline.patterns[-len(turns) :]
        for pattern, turn, (values, features) in zip(patterns, turns, steps, strict=True):
            evidence = None
            if features:
                extras = list(map(read_extras, features))
                if len(extras) == 1 and answered:
                    extras.append(
                        answered * rows if len(answered) == 1 else _taken(answered, sources)
                    )
                evidence = Evidence.of(pattern, cells, rows, *extras)
            utility = float(values[0]) if len(values) == 1 else np.array(values, np.float64)
            own = [cells[index] for index in pattern.variables]
            columns.append(Column(pattern, bool(turn), own, utility, evidence))
        footing = status == "open", status in ("open", "recalled"), status != "closed"
        table = cls(frame, outline, rows, groups, cells, chosen, columns, *footing)
        table.sources = sources
        if sizes:
            table.starts, table.shares = _shares(sizes, sigmas)
        if origins:
            table.origins = np.array(origins)
        if then:
            last = read_extras(then[0])
            table.sequels = [cls.of(sequel, outlines, cells, last) for sequel in then[1]]
            table.open |= any(sequel.open for sequel in table.sequels)
            table.guessed |= any(sequel.guessed for sequel in table.sequels)
            table.recalled |= any(sequel.recalled for sequel in table.sequels)
        return table

    def group(self, index: int) -> range:
        """The rows of one group."""
        if self.starts is None:
            return range(index, index + 1)
        end = self.starts[index + 1] if index + 1 < self.groups else self.rows
        return range(self.starts[index], end)

    def bindings(self, row: int) -> dict[str, str]:
        """The agent's own choice in `row`."""
        values = {self.outline.names[index]: _item(self.cells[index], row) for index in self.chosen}
        return {name: value for name, value in values.items() if value != OPEN}

    def size(self) -> int:
        """A measure of its memory."""
        return self.rows * len(self.columns) + sum(sequel.size() for sequel in self.sequels)


def _shares(sizes: list[int], sigmas: list[int]) -> tuple[Indices, Values]:
    counts = np.array(sizes)
    starts = counts.cumsum() - counts
    weights = np.array(sigmas, np.float64) if sigmas else np.ones(sum(sizes))
    sums = np.add.reduceat(weights, starts)
    if not sums.all():  # No case speaks for any row of such a group, so all are equally likely.
        weights += (sums == 0).repeat(counts)
        sums = np.add.reduceat(weights, starts)
    return starts, weights / sums.repeat(counts)
