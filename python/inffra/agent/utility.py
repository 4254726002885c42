"""Utility from a Python callable, in place of utility/3."""

from collections.abc import Callable, Sequence
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from inffra.errors import InffraError
from inffra.learning.filters import finite
from inffra.reasoner import Step
from inffra.reasoner.scenes import Indices, Vocabulary

Utility = Callable[[Sequence[Sequence[Step]]], Any]
"""Takes a batch of step sequences, each from the present on, and returns a value for each step."""


class Batch(Sequence[tuple[Step, ...]]):
    """Step sequences of one length. For speed, a callable may use their numbers instead.

    `words[i, j]` is the number of step j of sequence i, and `step(number)` is that step. Within
    one agent, a step keeps its number.
    """

    def __init__(self, words: Indices, step: Callable[[int], Step]) -> None:
        self.words = words
        self.step = step

    def __len__(self) -> int:
        return len(self.words)

    @overload
    def __getitem__(self, index: int) -> tuple[Step, ...]: ...
    @overload
    def __getitem__(self, index: slice) -> "Batch": ...
    def __getitem__(self, index: int | slice) -> "tuple[Step, ...] | Batch":
        if isinstance(index, slice):
            return Batch(self.words[index], self.step)
        return tuple(map(self.step, self.words[index].tolist()))


def checked_values(
    utility: Utility, batch: Sequence[Sequence[Step]], length: int
) -> NDArray[np.float64]:
    """What `utility` says of `batch`, whose sequences have `length` steps."""
    values = finite(utility(batch), "a utility")
    if values.shape != (len(batch), length):
        raise InffraError(
            f"the utility function must return a value for each step of each sequence: "
            f"shape {(len(batch), length)}, not {values.shape}"
        )
    return values


def word_values(utility: Utility, words: Indices, vocabulary: Vocabulary) -> NDArray[np.float64]:
    """The value of each step in `words`. A step with an open variable is left out, and worth 0."""
    if not vocabulary.open or vocabulary.open.isdisjoint(words.ravel().tolist()):
        return checked_values(utility, Batch(words, vocabulary.step), words.shape[1])
    ground = ~np.isin(words, list(vocabulary.open))
    values = np.zeros(words.shape)
    for kept in np.unique(ground[ground.any(axis=1)], axis=0):
        cells = np.ix_((ground == kept).all(axis=1), kept)
        values[cells] = checked_values(utility, Batch(words[cells], vocabulary.step), kept.sum())
    return values
