"""What the default learner remembers: attributes, and what came of them."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, count
from struct import Struct

import numpy as np

from inffra.learning.constants import FULL_ATTENTION, LEAST_SAMPLE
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
_FEW_TARGETS = 4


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
    peer: str = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "peer", sys.intern(str(self.attributes[PEER])))

    def amended(self, target: str, change: float, stakes: float) -> "Example":
        """As if one of the observations had been greater by `change`."""
        value = self.targets.get(target, 0.0) + change / self.count
        return replace(
            self, targets={**self.targets, target: value}, stakes=max(self.stakes, stakes)
        )


def sampling_weight(index: int, experience: float) -> float:
    """How many observations the one at `index` stands for in a sample, or 0 if it is left out.

    Steps of the golden ratio spread the sample evenly, and keep time with no peer's cycle.
    """
    rate = max(FULL_ATTENTION / max(experience, FULL_ATTENTION), LEAST_SAMPLE)
    return (index * (1 + 5**0.5) / 2 % 1 < rate) / rate


def encoded(rows: Sequence[Attributes], names: Sequence[str]) -> Floats:
    """A line for each name: its numbers, with 0 where one is missing, or a code for each symbol.

    The names of numbers come first.
    """
    numeric = [name for name in names if name[-1] == "#"]
    zeros, symbolic = [0.0] * len(numeric), names[len(numeric) :]
    pack = Struct(f"{len(names)}d").pack  # Numpy is slower to read a list.
    table = [
        pack(*map(row.get, numeric, zeros), *map(hash, map(row.get, symbolic))) for row in rows
    ]
    return np.frombuffer(b"".join(table)).reshape(len(rows), len(names)).T.copy()


def target_matrix(examples: Iterable[Example]) -> tuple[list[str], Floats]:
    """The names of the targets, and a row of them for each example."""
    rows = [example.targets for example in examples]
    names = list(dict.fromkeys(chain.from_iterable(rows)))
    if len(names) <= _FEW_TARGETS:
        columns = [[row.get(name, 0.0) for row in rows] for name in names]
        return names, np.array(columns, np.float64).T
    places, matrix = dict(zip(names, count())), np.zeros((len(rows), len(names)))
    for index, row in enumerate(rows):
        for name, value in row.items():
            matrix[index, places[name]] = value
    return names, matrix
