"""What is bargained over: a pool of items, and what each kind is worth to each player.

The game is that of Lewis et al., "Deal or No Deal?" (2017).
"""

import math
import re
from dataclasses import dataclass
from functools import cache
from itertools import product
from operator import mul, sub

import numpy as np

from inffra.errors import FileError
from inffra.simulation import UserFile

MOVES = 10
_TOTAL = 10
_MOST_SPLITS = 20_000
_EXAMPLE = "as in '1,2,3 8,1,0 4,0,2'"

Counts = tuple[int, ...]
_COMMENT = re.compile(r"#+(\s.*|$)")
"""It needs its space, so that a spreadsheet's #REF! is an error and not a line lost."""


@dataclass(frozen=True)
class Hand:
    """All that one player knows: the pool, and its own value for an item of each kind."""

    pool: Counts
    values: Counts

    @property
    def total(self) -> int:
        return self.worth(self.pool)

    def worth(self, share: Counts) -> int:
        return sum(map(mul, share, self.values))

    def rest(self, share: Counts) -> Counts:
        return tuple(map(sub, self.pool, share))

    def shares(self) -> list[Counts]:
        return list(product(*(range(count + 1) for count in self.pool)))


@dataclass(frozen=True)
class Instance:
    """The hand of the player who opens, and the other's. A deal is the first player's share."""

    first: Hand
    second: Hand

    def scores(self, deal: Counts | None) -> tuple[int, int]:
        if deal is None:
            return 0, 0
        return self.first.worth(deal), self.second.worth(self.first.rest(deal))

    def pareto_optimal(self, deal: Counts) -> bool:
        """No other deal is better for one player and as good for the other."""
        one, other = self.scores(deal)
        rivals = map(self.scores, self.first.shares())
        return not any(a >= one and b >= other and a + b > one + other for a, b in rivals)


def generate(random: np.random.Generator, kinds: int) -> Instance:
    """Each player's values total 10, every kind matters to someone, and one matters to both."""
    while True:
        extra = random.multinomial(random.integers(2, 5), [1 / kinds] * kinds)
        pool = tuple((extra + 1).tolist())
        if options := _valuations(pool, _TOTAL):
            first, second = (options[index] for index in random.integers(len(options), size=2))
            if all(map(max, first, second)) and any(map(min, first, second)):
                return Instance(Hand(pool, first), Hand(pool, second))


@cache
def _valuations(pool: Counts, total: int) -> list[Counts]:
    if not pool:
        return [] if total else [()]
    return [
        (value, *rest)
        for value in range(total // pool[0] + 1)
        for rest in _valuations(pool[1:], total - value * pool[0])
    ]


def read(file: UserFile) -> list[Instance]:
    """A line holds the pool's counts, the first player's values and the second's."""
    instances = []
    for number, line in enumerate(file.text.split("\n"), 1):
        if line := _COMMENT.sub("", line).strip():
            try:
                instances.append(_instance(line))
            except ValueError as error:
                raise FileError(f"{file.path}:{number}: {error}") from None
    if len(instances) < 2:
        raise FileError(
            f"{file.path}: it takes two instances or more, to train on and to evaluate on, "
            f"but there are {len(instances)}"
        )
    return instances


def _instance(line: str) -> Instance:
    groups = re.sub(r"\s*,\s*", ",", line).split()
    if len(groups) != 3:
        raise ValueError(
            f"expected 3 lists with spaces between them (the counts, then each player's values, "
            f"{_EXAMPLE}), but found {len(groups)}"
        )
    pool, *valuations = (tuple(map(_number, group.split(","))) for group in groups)
    hands = [Hand(pool, values) for values in valuations]
    for player, hand in zip(("first", "second"), hands, strict=True):
        if len(hand.values) != len(pool):
            raise ValueError(
                f"there are {len(pool)} kinds of item, but the {player} player has "
                f"{len(hand.values)} values"
            )
        if not hand.total:
            raise ValueError(f"the pool is worth nothing to the {player} player")
    if (splits := math.prod(count + 1 for count in pool)) > _MOST_SPLITS:
        raise ValueError(f"the pool has {splits:,} splits, and the limit is {_MOST_SPLITS:,}")
    return Instance(*hands)


def _number(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,9}", text):
        raise ValueError(f"{text[:40]!r} is not a whole number from 0 to 999999999, {_EXAMPLE}")
    return int(text)
