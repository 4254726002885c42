"""The conversation graph as the rows of a sequence diagram.

A fork of a tree is an `alt`. Each situation follows the opening frames in a block of its own: a
`loop` if a conversation can come back to it, and otherwise an `opt`.
"""

from dataclasses import dataclass
from itertools import islice
from typing import Literal

from inffra.protocol.drawing.graph import Node

_NAMED_FRAMES = 4


@dataclass(frozen=True)
class Arrow:
    sender: int
    receiver: int
    text: str


@dataclass(frozen=True)
class Action:
    role: int
    text: str


@dataclass(frozen=True)
class Note:
    """Lines on one role's lifeline or, without a role, across them all."""

    role: int | None
    lines: list[str]


@dataclass(frozen=True)
class Section:
    """The start of a block, or of its next part. The keywords are Mermaid's."""

    keyword: Literal["alt", "else", "par", "and", "opt", "loop"]
    text: str

    @property
    def opens(self) -> bool:
        return self.keyword not in ("else", "and")


@dataclass(frozen=True)
class Close:
    """The end of the innermost block."""


Row = Arrow | Action | Note | Section | Close


@dataclass(frozen=True)
class Diagram:
    """Rows refer to `roles` by position."""

    roles: list[str]
    rows: list[Row]


def sequence_diagram(trees: list[Node]) -> Diagram:
    """The diagram for the trees of a graph."""
    parties = (party for tree in trees for _, node in tree.walk() for party in node.parties)
    roles = list(dict.fromkeys(parties)) or ["_"]
    leads = [{target for _, node in tree.walk() for target in node.targets} for tree in trees]
    rows: list[Row] = []
    for number, tree in enumerate(trees):
        if tree.kind == "start":
            rows += _tree_rows(tree, roles)
        else:
            heading = Section("loop" if _recurs(number, leads) else "opt", tree.text)
            rows += [heading, *_tree_rows(tree, roles), Close()]
    return Diagram(roles, rows)


def _recurs(tree: int, leads: list[set[int]]) -> bool:
    reached, pending = set(leads[tree]), list(leads[tree])
    while pending and tree not in reached:
        fresh = leads[pending.pop()] - reached
        reached |= fresh
        pending += fresh
    return tree in reached


def _tree_rows(tree: Node, roles: list[str]) -> list[Row]:
    rows: list[Row] = []
    pending = _sequel(tree)[::-1]  # A stack, since a frame may be longer than Python can recurse.
    while pending:
        node = pending.pop()
        if not isinstance(node, Node):
            rows.append(node)
        elif node.kind == "frame":
            if node.notes or not rows or isinstance(rows[-1], Section):
                rows.append(Note(None, node.notes or ["the end"]))
        elif steps := _whole_any_order(node):
            rows += _parallel(steps, roles)
            pending += _sequel(steps[-1])[::-1]
        else:
            rows += _step_rows(node, node.marks + node.notes, roles)
            pending += _sequel(node)[::-1]
    return rows


def _sequel(node: Node) -> list[Node | Row]:
    if len(node.children) == 1:
        return [*node.children]
    sequel: list[Node | Row] = []
    for child in node.children:
        sequel += [Section("else" if sequel else "alt", _frame_names(child)), child]
    return [*sequel, Close()]


def _frame_names(branch: Node) -> str:
    frames = (node.text for _, node in branch.walk() if node.kind == "frame")
    names = list(islice(frames, _NAMED_FRAMES + 1))
    return ", ".join(names[:_NAMED_FRAMES] + ["..."] * (len(names) > _NAMED_FRAMES))


def _step_rows(step: Node, notes: list[str], roles: list[str]) -> list[Row]:
    sender, receiver = roles.index(step.parties[0]), roles.index(step.parties[-1])
    text = step.label if step.count is None else f"{step.label} ×{step.count:,}"
    row = Action(sender, text) if sender == receiver else Arrow(sender, receiver, text)
    return [Note(sender, notes), row] if notes else [row]


def _whole_any_order(node: Node) -> list[Node]:
    """The steps of an any_order that starts here, unless frames differ or fork within it."""
    steps: list[Node] = []
    while len(node.places) == 1 and (place := node.places[0]) and place.step == len(steps) + 1:
        steps.append(node)
        if place.step == place.steps:
            return steps
        if len(node.children) > 1:
            break
        node = node.children[0]
    return []


def _parallel(steps: list[Node], roles: list[str]) -> list[Row]:
    rows: list[Row] = []
    lane = 0
    for step in steps:
        (place,), notes = step.places, step.notes
        assert place
        if not lane and place.guards and notes and not any(n.startswith("or ") for n in notes):
            rows.append(Note(roles.index(step.parties[0]), notes[: place.guards]))
            notes = notes[place.guards :]
        if place.lane != lane:
            rows.append(Section("and", "") if lane else Section("par", "any_order"))
            lane = place.lane
        rows += _step_rows(step, notes, roles)
    return [*rows, Close()]
