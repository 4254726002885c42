"""What the default learner remembers: attributes, and what came of them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from inffra.learning.filters import Floats

Attributes = Mapping[str, float | str]
"""A name that ends in `#` has a number, and any other a symbol. A name that starts with `~` is a
hint, which counts only on evidence. The others are values in steps, which are assumed to matter."""

PEER = "~peer"
MEETING = "~meeting#"
"""How many times the agent has met this peer before."""
TIME = "~time#"
"""How many meetings it has had in all."""
LAST_MOVE = "~last move"
"""How the names start that describe its last move in its previous encounter with the peer."""
LAST_REPLY = "~last reply"
"""The same for the peer's last move."""
PREVIOUS = LAST_MOVE, LAST_REPLY
SUBJECT = "~after "
"""How the names start that hold the reply to one particular step of the agent's, in a loop."""


@dataclass(frozen=True, slots=True, eq=False)
class Example:
    """One observation, or the mean of several that were much alike."""

    attributes: Attributes
    targets: Mapping[str, float]
    stakes: float
    """The largest utility that had come up with the peer."""
    count: float = 1.0
    scatter: float = 0.0
    """The sum of the squared deviations of the observations from `targets`."""

    def amended(self, target: str, change: float, stakes: float) -> "Example":
        """As if one of the observations had been greater by `change`."""
        value = self.targets.get(target, 0.0) + change / self.count
        return replace(
            self, targets={**self.targets, target: value}, stakes=max(self.stakes, stakes)
        )


def encoded(rows: Sequence[Attributes], names: Sequence[str]) -> Floats:
    """A line for each name: its numbers, with 0 where one is missing, or a code for each symbol.

    The names of numbers come first.
    """
    numeric = [name for name in names if name[-1] == "#"]
    zeros, symbolic = [0.0] * len(numeric), names[len(numeric) :]
    table = [[*map(row.get, numeric, zeros), *map(hash, map(row.get, symbolic))] for row in rows]
    return np.array(table, np.float64).reshape(len(rows), len(names)).T.copy()


def target_matrix(examples: Iterable[Example]) -> tuple[list[str], Floats]:
    """The names of the targets, and a row of them for each example."""
    rows = [example.targets for example in examples]
    names = {name: index for index, name in enumerate(dict.fromkeys(chain.from_iterable(rows)))}
    matrix = np.zeros((len(rows), len(names)))
    places = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    columns = list(map(names.__getitem__, chain.from_iterable(rows)))
    matrix[places, columns] = [value for row in rows for value in row.values()]
    return list(names), matrix
