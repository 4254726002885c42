"""The tree of moves at one decision, with the attributes and the utility of each."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from inffra.agent.trail import Trail
from inffra.reasoner.moves import Move

_NO_REPLIES: Mapping[str, "Reply"] = {}
"""Most nodes are leaves, and share it."""


class Value(NamedTuple):
    """A mean, and the same with optimism."""

    mean: float
    upper: float


def score(value: "Value | Node") -> float:
    """What the agent chooses by. The mean breaks ties."""
    return value.upper + 1e-6 * value.mean


@dataclass(slots=True, eq=False)
class Node:
    """A move, in its place. The fold in valuation.py fills in the numbers."""

    move: Move
    parent: "Node | None"
    known_trail: Trail | None = None
    utility: float = 0.0
    earned: float = 0.0
    """The utility of the whole encounter up to here."""
    bonus: float = 0.0
    """What optimism adds to its utility, where that is an estimate. See yields.py."""
    own: Sequence["Node"] = ()
    replies: Mapping[str, "Reply"] = field(default_factory=lambda: _NO_REPLIES)
    """By performative."""
    chance: float = 1.0
    """That the peer makes this move, once it has come to it."""
    silence: float = 0.0
    """The chance that the peer makes none after it."""
    mean: float = 0.0
    upper: float = 0.0
    """Its value, and the same with optimism."""

    @property
    def trail(self) -> Trail:
        """Most leaves are never asked for theirs."""
        if self.known_trail is None:
            self.known_trail = (self.parent.trail if self.parent else Trail()).after(self.move)
        return self.known_trail

    def last_own(self) -> "Node":
        """The agent's latest move on the way here, or the root."""
        return self.parent.last_own() if self.parent and not self.move.own else self

    def children(self) -> list["Node"]:
        return [*self.own, *(node for reply in self.replies.values() for node in reply.nodes)]

    def path(self) -> list["Node"]:
        """From the root on."""
        return [*self.parent.path(), self] if self.parent else [self]

    def descendants(self) -> Iterator["Node"]:
        for child in self.children():
            yield child
            yield from child.descendants()


@dataclass(slots=True, eq=False)
class Reply:
    """The peer's moves with one performative."""

    nodes: list[Node] = field(default_factory=list)
    open: Node | None = None
    """The one that leaves the values open."""
    shares: Sequence[float] = (1.0,)
    deviation: float = 0.0

    @property
    def is_cut(self) -> bool:
        """A learned value follows it, whatever values the peer chooses."""
        move = self.nodes[0].move
        return move.kind == "reply" and bool(move.cut)


def reply_question(trail: Trail) -> str:
    return f"reply to {trail.slot}"


def values_question(trail: Trail, performative: str) -> str:
    return f"values of its {performative} in reply to {trail.slot}"
