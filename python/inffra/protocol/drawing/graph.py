"""The conversation graph of prolog/inffra/tools/graph.pl, and the colours of its nodes."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import cycle
from typing import Literal

from inffra.errors import FileError
from inffra.files import PathLike, read_text
from inffra.reasoner import UNBOUNDED, Program, call, string

Kind = Literal["start", "situation", "message", "action", "frame"]


@dataclass(frozen=True)
class Colours:
    fill: str
    outline: str


PARTY_COLOURS = (
    Colours("#dcebfa", "#2f6fad"),
    Colours("#fdebd3", "#b9690e"),
    Colours("#def2e0", "#34803f"),
    Colours("#fbe1e6", "#b23f58"),
)
KIND_COLOURS = {
    "start": Colours("#e3e6ea", "#4a525c"),
    "situation": Colours("#ebe3f8", "#7150b0"),
    "frame": Colours("#ffffff", "#9aa1aa"),
}


@dataclass(frozen=True)
class Place:
    """Where a step stands in an any_order, counting from 1. `guards` precede the any_order."""

    lane: int
    lanes: int
    step: int
    steps: int
    guards: int


@dataclass(frozen=True, eq=False)
class Node:
    """A step, the start of a tree, or the end of a frame.

    `notes` are guards, and a frame's `then`. `count` is how often the edge into this node was
    taken, if a memory says. `targets` are the positions of the trees that a frame leads to.
    A step has its `parties`, sender first, and a `label` without them. Its `places` are those that
    it has in the frames that share it, with None for a place outside any any_order.
    """

    kind: Kind
    text: str
    notes: list[str]
    colours: Colours
    count: int | None
    targets: list[int]
    parties: list[str]
    label: str
    places: list[Place | None]
    children: list["Node"] = field(default_factory=list)

    @property
    def marks(self) -> list[str]:
        """Lines that say which list of an any_order this step is in."""
        some = " in some frames" if None in self.places else ""
        marks = (f"any_order{some}, list {at.lane} of {at.lanes}" for at in self.places if at)
        return list(dict.fromkeys(marks))

    def walk(self) -> Iterator[tuple["Node | None", "Node"]]:
        """Each node of this tree with its parent, parents first."""
        pending: list[tuple[Node | None, Node]] = [(None, self)]
        while pending:
            parent, node = pending.pop()
            yield parent, node
            pending.extend((node, child) for child in reversed(node.children))


def read_graph(*files: PathLike, memory: PathLike | None = None, roles: bool = False) -> list[Node]:
    """The trees of the graph: one for the opening frames, and one for each situation.

    With `roles`, a party keeps its name from a `then` into the situation.
    """
    program = Program(*files)
    if memory is not None:
        _restore(program, memory)
    naming = "roles" if roles else "written"
    rows = call("graph", f"nodes({program.module},{naming})", UNBOUNDED)
    if not rows:
        raise FileError(f"{', '.join(map(str, files))}: there is no frame to draw")
    palette = cycle(PARTY_COLOURS)
    senders: dict[str, Colours] = {}
    levels: list[list[Node]] = [[]]  # For each depth, the list that its next node joins.
    for depth, kind, text, notes, step, count, targets in rows:
        parties, label, places = step or ([], "", [])
        sender = parties[0] if parties else None
        if sender and sender not in senders:
            senders[sender] = next(palette)
        node = Node(
            kind,
            "".join(letter if letter.isprintable() else " " for letter in text) or " ",
            notes,
            senders[sender] if sender else KIND_COLOURS[kind],
            None if memory is None else count,
            targets,
            parties,
            label,
            [Place(*place) if place else None for place in places],
        )
        levels[depth].append(node)
        levels[depth + 1 :] = [node.children]
    return levels[0]


def _restore(program: Program, memory: PathLike) -> None:
    goal = f"restore({program.module},{string(read_text(memory))})"
    try:
        *_, notes = call("memory", goal, UNBOUNDED)
    except FileError as error:
        raise FileError(f"{memory}:{error}") from None
    for note in notes:
        warnings.warn(f"{memory}: {note}", stacklevel=4)
