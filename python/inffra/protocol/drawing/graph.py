"""The conversation graph of prolog/inffra/graph.pl, and the colours of its nodes."""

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


_PARTIES = (
    Colours("#dcebfa", "#2f6fad"),
    Colours("#fdebd3", "#b9690e"),
    Colours("#def2e0", "#34803f"),
    Colours("#fbe1e6", "#b23f58"),
)
_KINDS = {
    "start": Colours("#e3e6ea", "#4a525c"),
    "situation": Colours("#ebe3f8", "#7150b0"),
    "frame": Colours("#ffffff", "#9aa1aa"),
}


@dataclass(frozen=True, eq=False)
class Node:
    """A step, the start of a tree, or the end of a frame.

    `notes` are guards, and a frame's `then`. `count` is how often the edge into this node was
    taken, if a memory says. `targets` are the positions of the trees that a frame leads to.
    """

    kind: Kind
    text: str
    notes: list[str]
    colours: Colours
    count: int | None
    targets: list[int]
    children: list["Node"] = field(default_factory=list)

    def walk(self) -> Iterator[tuple["Node | None", "Node"]]:
        """Each node of this tree with its parent, parents first."""
        pending: list[tuple[Node | None, Node]] = [(None, self)]
        while pending:
            parent, node = pending.pop()
            yield parent, node
            pending.extend((node, child) for child in reversed(node.children))


def read_graph(*files: PathLike, memory: PathLike | None = None) -> list[Node]:
    """The trees of the graph: one for the opening frames, and one for each situation."""
    program = Program(*files)
    if memory is not None:
        _restore(program, memory)
    rows = call("graph", f"nodes({program.module})", UNBOUNDED)
    if not rows:
        raise FileError(f"{', '.join(map(str, files))}: there is no frame to draw")
    palette = cycle(_PARTIES)
    senders: dict[str, Colours] = {}
    levels: list[list[Node]] = [[]]  # For each depth, the list that its next node joins.
    for depth, kind, text, notes, sender, count, targets in rows:
        if sender and sender not in senders:
            senders[sender] = next(palette)
        node = Node(
            kind,
            "".join(letter if letter.isprintable() else " " for letter in text) or " ",
            notes,
            senders[sender] if sender else _KINDS[kind],
            None if memory is None else count,
            targets,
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
