"""Moves, paths and positions, as Prolog sends them. See prolog/inffra/agent/."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, NamedTuple

Kind = Literal["own", "reply", "valued", "unknown", "any"]
"""A move is the agent's own, or the peer's only reply with that performative, or one `valued`
alternative of several. Beside those, one move leaves the values open: it is `unknown` if nothing
bounds them, and otherwise stands for `any` of the alternatives."""


@dataclass(slots=True, eq=False)
class Move:
    """One step, and all that may follow it."""

    text: str
    performative: str
    own: bool
    ground: bool
    utility: float | None
    """What utility/3 says of it, or None if that would take a value that is still open."""
    slot: str
    """Who says what, such as "my offer". A later step in the same slot replaces its attributes."""
    attributes: dict[str, float | str]
    kind: Kind = "own"
    label: str = ""
    """The values that the peer chose in it."""
    point: Sequence[float] = ()
    """Where its ranges were sampled, if they were."""
    frames: Sequence[str] = ()
    """Those that can be completed through it."""
    complete: bool = False
    """The encounter may end after it."""
    cut: str = ""
    """The name of the situation, if the tree ends here although the encounter goes on."""
    children: Sequence["Move"] = ()
    recalled: dict[tuple[str, str], "Move | None"] = field(default_factory=dict)
    """Further replies, by performative and label, once Prolog has been asked for them."""

    @classmethod
    def root(cls, children: Sequence["Move"]) -> "Move":
        return cls("", "", False, True, 0.0, "", {}, children=children)

    @classmethod
    def of(cls, description: Sequence[Any], *tree: Any) -> "Move":
        """`tree` has the fields from `kind` on, where the move is part of a tree."""
        utility, text, performative, own, ground, values, hints = description
        slot, said = _slot(own, performative)
        attributes: dict[str, float | str] = {said: "yes"}
        if values:
            attributes |= read_attributes(values, f"{slot}:")
        if hints:
            attributes |= read_attributes(hints, f"~{slot}: ")
        known = None if utility == "unknown" else float(utility)
        move = cls(text, performative, bool(own), bool(ground), known, slot, attributes, *tree)
        if move.children:
            move.children = [cls.of(*child) for child in tree[-1]]
        return move


@lru_cache(maxsize=1024)
def _slot(own: int, performative: str) -> tuple[str, str]:
    slot = f"{'my' if own else 'its'} {performative}"
    return slot, f"~{slot}:said"


def read_attributes(pairs: Sequence[Sequence[Any]], prefix: str = "") -> dict[str, Any]:
    return {
        sys.intern(prefix + name): value if isinstance(value, str) else float(value)
        for name, value in pairs
    }


class Cursor(NamedTuple):
    """A frame that fits the conversation."""

    frame: str
    done: int
    """How many of its steps are behind."""
    mover: Literal["self", "peer", ""]


class Stage(NamedTuple):
    """Where an encounter stands."""

    position: str
    """Prolog text, to be handed back with the next request."""
    cursors: Sequence[Cursor]
    complete: bool
    """The encounter may end here."""
    situation: str
    """Its name, if the last step came to a `then`."""
    own_turn: bool
    peer_turn: bool
    gathers: bool = False
    """A `gather` stands before a step of the agent's."""

    @classmethod
    def of(cls, reply: Sequence[Any]) -> "Stage":
        position, rows, complete, situation, gathers = reply
        cursors = tuple(map(Cursor._make, rows))
        movers = {cursor.mover for cursor in cursors}
        turns = "self" in movers, "peer" in movers
        return cls(position, cursors, bool(complete), situation, *turns, bool(gathers))


class Transition(NamedTuple):
    """A step that was really taken. Its move has a label if the peer had a choice of values."""

    move: Move
    stage: Stage


class Path(NamedTuple):
    """One member of a frame's Θ_poss."""

    bindings: tuple[tuple[str, str], ...]
    """The agent's own choice."""
    sigma: float
    status: Literal["closed", "recalled", "open"]
    """Whether an open variable of the peer's took its value from a case, or has none."""
    moves: Sequence[Move]
    chains: bool
    """The frame ends in `then`."""
    sequels: Sequence["Sequel"]

    @classmethod
    def of(cls, reply: Sequence[Any]) -> "Path":
        bindings, sigma, status, moves, then = reply
        rows = () if isinstance(then, str) else then
        sequels = [Sequel(frame, key, list(map(cls.of, paths))) for frame, key, paths in rows]
        steps = list(map(Move.of, moves))
        return cls(tuple(map(tuple, bindings)), sigma, status, steps, then != "end", sequels)


class Sequel(NamedTuple):
    """A frame that takes up the situation at the end of a path."""

    frame: str
    start: str
    """The pattern of its first step, which frames that start alike share."""
    paths: Sequence[Path]
