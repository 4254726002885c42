"""Random numbers for many runs at once, each run keeping its own stream."""

from collections.abc import Sequence
from math import prod
from typing import Protocol

import numpy as np

from inffra.learning.filters import Floats

Shape = tuple[int, ...]
_READ_AHEAD = 2048


class Random(Protocol):
    """A source of uniform draws: a numpy Generator, or `Streams`."""

    def random(self, size: Shape, /) -> Floats:
        """An array of draws from [0, 1)."""


class Streams:
    """Row k of every draw comes from generator k, so a run does not depend on its batch."""

    def __init__(self, generators: Sequence[np.random.Generator]) -> None:
        self._generators = generators
        self._ahead = np.empty((len(generators), 0))

    def random(self, size: Shape, /) -> Floats:
        """An array of draws from [0, 1), whose first axis is the runs."""
        count = prod(size[1:])
        if self._ahead.shape[1] < count:
            fresh = [each.random(max(count, _READ_AHEAD)) for each in self._generators]
            self._ahead = np.hstack([self._ahead, fresh])
        draws, self._ahead = self._ahead[:, :count], self._ahead[:, count:]
        return draws.reshape(size)
