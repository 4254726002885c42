"""A sparse table of numbers that can be read one at a time, or a thousand at once."""

from collections.abc import Hashable, Iterable
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Values = float | Floats
"""One number for each candidate, or one that stands for all."""


class Slots:
    """Pairs of numbers. Slot 0 stands for all that have none, and stays (0, 0).

    `first` and `second` are arrays, and `firsts` and `seconds` are views of them that are quicker
    for single items. All four are replaced when the table grows.
    """

    def __init__(self) -> None:
        self._used = 0
        self._hold(np.zeros((2, 8)))

    def new(self) -> int:
        self._used += 1
        if self._used == len(self.first):
            self._hold(np.pad([self.first, self.second], ((0, 0), (0, self._used))))
        return self._used

    def _hold(self, numbers: Floats) -> None:
        self.first: Floats = numbers[0]
        self.second: Floats = numbers[1]
        self.firsts: memoryview[float] = self.first.data.cast("B").cast("d")
        self.seconds: memoryview[float] = self.second.data.cast("B").cast("d")


def look_up(slots: dict[Hashable, int], keys: Iterable[Hashable]) -> list[int]:
    """The slot of each key, or 0."""
    return list(map(slots.get, keys, repeat(0)))
