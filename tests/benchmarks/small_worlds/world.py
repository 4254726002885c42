"""What a world is made of.

A world's function draws the hidden parameters from `rng` and returns a script. The script,
`play(player, t)`, plays encounter number t with a `Player` and returns what it really paid.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

ENCOUNTERS = 500


@dataclass(frozen=True)
class World:
    frames: str
    make: Callable
    late: bool = False
    """The utilities are missing or incomplete, so the learner is told its reward afterwards."""
    delay: int = 0
    """How many more encounters end before a late reward comes."""

    def write(self, folder):
        path = folder / "frames.pl"
        path.write_text(f":- use_module(library(inffra)).\n{self.frames}", encoding="utf-8")
        return path


def world(frames, late=False, delay=0):
    return lambda make: World(frames, make, late, delay)


def worlds_in(*modules):
    members = (member for module in modules for member in vars(module).items())
    return {name: value for name, value in members if isinstance(value, World)}


class Range:
    """Options that differ in one whole number, read like a dict without being listed.

    `template` has `{}` where the number goes. `others` is a dict of further options.
    """

    def __init__(self, template, low, high, others=None):
        self._before, self._after = template.split("{}")
        self._numbers, self._others = range(low, high + 1), others or {}

    def __len__(self):
        return len(self._numbers) + len(self._others)

    def __getitem__(self, step):
        if step in self._others:
            return self._others[step]
        digits = step.removeprefix(self._before).removesuffix(self._after)
        if not (digits.isdecimal() and int(digits) in self._numbers):
            raise KeyError(step)
        return int(digits)

    def step_at(self, index):
        if index >= len(self._numbers):
            return list(self._others)[index - len(self._numbers)]
        return f"{self._before}{self._numbers[index]}{self._after}"

    def step_for(self, value):
        if value in self._others.values():
            return step_for(self._others, value)
        return self.step_at(self._numbers.index(value))


def step_at(options, index):
    return options.step_at(index) if isinstance(options, Range) else list(options)[index]


def step_for(options, value):
    if isinstance(options, Range):
        return options.step_for(value)
    return list(options)[list(options.values()).index(value)]


def takes(player, step):
    """Whether the player takes `step`, where the frames leave it no other."""
    return player.choose({step: True}, True) is not None


def logistic(x):
    return (1 + math.tanh(x / 2)) / 2


def clipped(x, low=0, high=1):
    return min(high, max(low, x))
