"""What never changes: the patterns of a frame, and the symbols in a value."""

import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from inffra.reasoner.engine import UNBOUNDED, call
from inffra.reasoner.quoting import atom, string

OPEN = "_"
"""The text of a value that is not known yet."""

_HOLE = re.compile(r"'\$hole'\((\d+)\)")
_KEPT_VALUES = 50_000
_KEPT_LENGTH = 200


@dataclass(frozen=True, slots=True)
class Pattern:
    """One step of a frame. See `frame_outline/3` and `step_clues/5`."""

    template: str
    """Its text, as a format for the values of `variables`."""
    variables: list[int]
    is_action: bool
    key: str
    clues: list[list[int]]

    @classmethod
    def of(cls, text: str, key: str, clues: list[list[int]]) -> "Pattern":
        pieces = _HOLE.split(text)
        literals = (piece.replace("{", "{{").replace("}", "}}") for piece in pieces[::2])
        variables = list(map(int, pieces[1::2]))
        return cls("{}".join(literals), variables, text.startswith("do("), key, clues)


@dataclass(frozen=True, slots=True)
class Outline:
    names: list[str]
    chains: bool
    """The frame ends in `then`."""
    patterns: list[Pattern]


class Outlines(dict[str, Outline]):
    """The outlines of one program's frames, each fetched when it is first needed."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __missing__(self, frame: str) -> Outline:
        names, chains, steps = call("agent", f"outline({self._module},{atom(frame)})", UNBOUNDED)
        self[frame] = Outline(names, bool(chains), [Pattern.of(*step) for step in steps])
        return self[frame]


_features: dict[int, dict[str, list[str]]] = {}


def value_features(number: int, values: Sequence[str]) -> list[list[str]]:
    """The (position, symbol) features of each of `values`, as variable `number` of a key."""
    known = _features.setdefault(number, {})
    try:
        return list(map(known.__getitem__, values))
    except KeyError:
        found = {value: known.get(value) for value in values}
    new = [value for value in found if found[value] is None]
    symbols = call("terms", f"symbols([{','.join(map(string, new))}])", UNBOUNDED, UNBOUNDED)
    if len(known) > _KEPT_VALUES:
        known.clear()
    for value, lines in zip(new, symbols, strict=True):
        features = [sys.intern(f"value({number},{line})") for line in lines.split("\n") if line]
        found[value] = features
        if len(value) <= _KEPT_LENGTH:
            known[value] = features
    return [found[value] or [] for value in values]
