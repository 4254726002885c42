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

_TARGETS = 8


@dataclass(frozen=True, slots=True)
class Example:
    """One observation, or the mean of several that were much alike."""

    attributes: Attributes
    targets: Mapping[str, float]
    stakes: float
    """The largest utility that had come up with the peer."""
    count: float = 1.0
    scatter: float = 0.0
    """The sum of the squared deviations of the observations from `targets`."""

    def amended(self, target: str, change: float) -> "Example":
        """As if one of the observations had been greater by `change`."""
        value = self.targets.get(target, 0.0) + change / self.count
        return replace(self, targets={**self.targets, target: value})


def merged(minor: Example, major: Example, cap: float) -> Example:
    """Numbers and targets are averaged, and the symbols are those of `major`, but for the peer."""
    count = minor.count + major.count
    share = minor.count / count
    attributes = dict(major.attributes)
    if minor.attributes[PEER] != attributes[PEER]:
        attributes[PEER] = ""
    for name, value in minor.attributes.items():
        own = attributes.get(name)
        if isinstance(value, float) and isinstance(own, float):
            attributes[name] = own + share * (value - own)
    targets, scatter = {}, minor.scatter + major.scatter
    for name in {**major.targets, **minor.targets}:
        gap = minor.targets.get(name, 0.0) - major.targets.get(name, 0.0)
        targets[name] = major.targets.get(name, 0.0) + share * gap
        scatter += share * major.count * gap * gap
    if len(targets) > _TARGETS:  # Answers that hardly recur: some stand in for all.
        kept = sorted(targets, key=targets.__getitem__, reverse=True)[:_TARGETS]
        total = sum(targets[name] for name in kept)
        targets = {name: targets[name] / total for name in kept}
    return Example(
        attributes,
        targets,
        max(minor.stakes, major.stakes),
        min(count, cap),
        scatter * min(1.0, (cap - 1) / (count - 1)),
    )


def encoded(rows: Sequence[Attributes], names: Sequence[str]) -> Floats:
    """A line for each name: numbers, with 0 where one is missing, or a code for each symbol."""
    lines = [
        [row.get(name, 0.0) for row in rows]
        if name[-1] == "#"
        else [hash(row.get(name, 0)) >> 11 for row in rows]
        for name in names
    ]
    return np.array(lines, np.float64).reshape(len(names), len(rows))


class Examples:
    """A list of examples, which keeps their attributes encoded."""

    def __init__(self, items: Iterable[Example] = ()) -> None:
        self.items = list(items)
        self._lines: dict[str, int] = {}
        self._matrix = np.zeros((0, len(self.items)))

    def matrix(self, names: Sequence[str]) -> Floats:
        if len(self._lines) > 2 * len(names) + 16:
            self._lines, self._matrix = {}, self._matrix[:0]
        if added := [each.attributes for each in self.items[self._matrix.shape[1] :]]:
            self._matrix = np.hstack([self._matrix, encoded(added, list(self._lines))])
        if missing := [name for name in names if name not in self._lines]:
            rows = [example.attributes for example in self.items]
            self._matrix = np.vstack([self._matrix, encoded(rows, missing)])
            self._lines |= {name: line for line, name in enumerate(missing, len(self._lines))}
        return self._matrix[[self._lines[name] for name in names]]


def target_matrix(examples: Iterable[Example]) -> tuple[list[str], Floats]:
    """The names of the targets, and a row of them for each example."""
    rows = [example.targets for example in examples]
    names = {name: index for index, name in enumerate(dict.fromkeys(chain.from_iterable(rows)))}
    matrix = np.zeros((len(rows), len(names)))
    places = np.repeat(np.arange(len(rows)), list(map(len, rows)))
    columns = list(map(names.__getitem__, chain.from_iterable(rows)))
    matrix[places, columns] = [value for row in rows for value in row.values()]
    return list(names), matrix
