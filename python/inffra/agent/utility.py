"""Utility from a Python callable, in place of utility/3."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inffra.errors import InffraError
from inffra.reasoner import Step
from inffra.reasoner.tables import Column

Utility = Callable[[Sequence[Sequence[Step]]], Any]
"""Takes a batch of step sequences, each from the present on, and returns a value for each step."""


class Batch(Sequence[tuple[Step, ...]]):
    """Step sequences of one length. For speed, a callable may read them by column instead."""

    def __init__(self, columns: Sequence[Column], rows: int) -> None:
        self._columns = columns
        self.shape = rows, len(columns)

    def actions(self) -> dict[int, list[str]]:
        """The places that hold a `do`, each with its text in every sequence, or once for all."""
        columns = enumerate(self._columns)
        return {place: column.texts() for place, column in columns if column.pattern.is_action}

    def __len__(self) -> int:
        return self.shape[0]

    @overload
    def __getitem__(self, index: int) -> tuple[Step, ...]: ...
    @overload
    def __getitem__(self, index: slice) -> list[tuple[Step, ...]]: ...
    def __getitem__(self, index: int | slice) -> tuple[Step, ...] | list[tuple[Step, ...]]:
        row = range(len(self))[index]
        if isinstance(row, range):
            return [self[each] for each in row]
        return tuple(column.step(row) for column in self._columns)


def rewards(values: ArrayLike, what: str) -> NDArray[np.float64]:
    """`values` as floats, small enough that no sum of them overflows."""
    try:
        numbers = np.asarray(values, np.float64)
        if np.vdot(numbers, numbers) < 1e200:
            return numbers
    except (TypeError, ValueError, OverflowError):
        pass
    raise InffraError(f"{what} must be a finite number below 1e100, not {values!r:.200}")


def one_reward(value: float, what: str) -> float:
    number = rewards(value, what)
    if number.ndim:
        raise InffraError(f"{what} must be one number, not {value!r:.200}")
    return float(number)


def checked_values(
    utility: Utility, batch: Sequence[Sequence[Step]], length: int
) -> NDArray[np.float64]:
    """What `utility` says of `batch`, whose sequences have `length` steps."""
    values = rewards(utility(batch), "a utility")
    if values.shape != (len(batch), length):
        raise InffraError(
            f"the utility function must return a value for each step of each sequence: "
            f"shape {(len(batch), length)}, not {values.shape}"
        )
    return values


def column_values(utility: Utility, columns: Sequence[Column], rows: int) -> NDArray[np.float64]:
    """The value of each step of each row. One with an open variable is left out, and worth 0."""
    if not any(map(Column.has_open, columns)):
        return checked_values(utility, Batch(columns, rows), len(columns))
    kinds: dict[tuple[int, ...], list[int]] = defaultdict(list)
    for row in range(rows):
        kinds[tuple(j for j, column in enumerate(columns) if not column.is_open(row))].append(row)
    values = np.zeros((rows, len(columns)))
    for places, members in kinds.items():
        if places:
            batch = Batch([columns[place].taken(members) for place in places], len(members))
            values[np.ix_(members, places)] = checked_values(utility, batch, len(places))
    return values
