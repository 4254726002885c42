"""Making room among examples, by merging the most similar pairs."""

import numpy as np

from inffra.learning.constants import OUTLIER
from inffra.learning.examples import PEER, Example, encoded
from inffra.learning.kernel import Kernel

_TARGETS = 8


def condensed(examples: list[Example], kernel: Kernel, cap: float) -> list[Example]:
    """A quarter fewer. The latest quarter stay as they are, and none counts for more than `cap`."""
    items, older = examples[:], len(examples) * 3 // 4
    points = encoded([example.attributes for example in items[:older]], kernel.names)
    counts, stakes = np.array([(each.count, each.stakes) for each in items[:older]]).T
    # As in Ward's clustering, large examples merge less readily, or one would swallow all.
    distances = kernel.distances(points, points) / np.sqrt(1 / counts + 1 / counts[:, None])
    distances += 1e9 * ((stakes[:, None] > OUTLIER * stakes) | (stakes > OUTLIER * stakes[:, None]))
    distances[np.tril_indices(older)] = np.inf
    gone = set()
    for _ in range(len(items) // 4):
        pair = divmod(int(distances.argmin()), older)
        minor, major = sorted(pair, key=lambda index: items[index].count)
        before, items[major] = items[major].count, _merged(items[minor], items[major], cap)
        distances[minor] = distances[:, minor] = np.inf
        distances[major] *= (growth := (items[major].count / before) ** 0.25)
        distances[:, major] *= growth
        gone.add(minor)
    return [example for index, example in enumerate(items) if index not in gone]


def _merged(minor: Example, major: Example, cap: float) -> Example:
    """Numbers and targets are averaged, and the symbols are those of `major`, but for the peer."""
    count = minor.count + major.count
    share = minor.count / count
    attributes = dict(major.attributes)
    if minor.peer != major.peer:
        attributes[PEER] = ""
    for name, value in minor.attributes.items():
        own = attributes.get(name, value)
        if own != value and isinstance(value, float) and isinstance(own, float):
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
