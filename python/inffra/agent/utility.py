"""Utility from a Python callable, in place of utility/3."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inffra.errors import InffraError
from inffra.reasoner import Step
from inffra.reasoner.moves import Move

Utility = Callable[[Sequence[Sequence[Step]]], Any]
"""Takes a batch of step sequences, each from the present on, and returns a value for each step."""


class Batch(Sequence[tuple[Step, ...]]):
    """Step sequences of one shape. For speed, a callable may read them by column instead."""

    def __init__(self, paths: Sequence[Sequence[Move]]) -> None:
        self._paths = paths
        self.shape = len(paths), len(paths[0])

    def actions(self) -> dict[int, list[str]]:
        """The places that hold a `do`, each with its text in every sequence, or once for all."""
        places = (place for place, move in enumerate(self._paths[0]) if move.performative == "do")
        columns = {place: [path[place].text for path in self._paths] for place in places}
        return {
            place: texts[:1] if len(set(texts)) == 1 else texts for place, texts in columns.items()
        }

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
        return tuple(Step.written(move.text) for move in self._paths[row])


def rewards(values: ArrayLike, what: str) -> NDArray[np.float64]:
    """`values` as floats, small enough that no sum of them overflows."""
    try:
        numbers = np.asarray(values, np.float64)
        if np.vdot(numbers, numbers) < 1e200:
            return numbers
    except (TypeError, ValueError, OverflowError):
        pass
    error = InffraError(f"{what} must be a finite number below 1e100, not {values!r:.200}")
    raise error.caused_by("inffra(out_of_range)")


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


def path_values(utility: Utility | None, paths: Sequence[Sequence[Move]]) -> list[list[float]]:
    """The value of each step of each path. One with an open variable is left out, and worth 0."""
    if utility is None:
        return [[move.utility or 0.0 for move in path] for path in paths]
    shapes: dict[tuple[tuple[str, bool], ...], list[int]] = defaultdict(list)
    for index, path in enumerate(paths):
        shapes[tuple([(move.slot, move.ground) for move in path])].append(index)
    values = [[0.0] * len(path) for path in paths]
    for shape, members in shapes.items():
        if places := [place for place, (_, ground) in enumerate(shape) if ground]:
            batch = Batch([[paths[index][place] for place in places] for index in members])
            given = checked_values(utility, batch, len(places)).tolist()
            for index, row in zip(members, given, strict=True):
                for place, value in zip(places, row, strict=True):
                    values[index][place] = value
    return values
