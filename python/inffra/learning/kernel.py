"""How far apart rows of attributes are, and how similar."""

from collections.abc import Mapping, Sequence

import numpy as np

from inffra.learning.examples import Attributes, Example, encoded
from inffra.learning.filters import Floats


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
        if examples == self.examples:
            return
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
                self.matrix.take(order, axis=0).take(order, axis=1),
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
