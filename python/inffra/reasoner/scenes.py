"""One point of an encounter, as Python values. See prolog/inffra/scenes.pl."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from inffra.reasoner.outlines import Outlines
from inffra.reasoner.tables import Evidence, Table, read_cells, read_extras


@dataclass(eq=False, slots=True)
class Offer:
    """A frame that fits the conversation, and may be possible."""

    frame: str
    index: int
    """Which cursor of the position it stands for."""
    own: bool
    """Its next step is the agent's, and not one to wait for."""
    table: Table | None = None
    seen: bool = False
    """Prolog has been asked for its table, so None means that it is not possible."""


@dataclass(eq=False, slots=True)
class Choice:
    """What there is to decide among."""

    state: str
    offers: list[Offer]
    obstacles: list[list[str]]
    knowledge: int
    cases: int
    """The versions that it rests on."""
    recalled: bool = False
    """Whether it does rest on cases."""


@dataclass(eq=False, slots=True)
class Scene:
    position: str
    cursors: list[Any]
    complete: bool = False
    """The encounter may end here."""
    chained: bool = False
    """The last step came to a `then`."""
    own_turn: bool = False
    peer_turn: bool = False
    reached: dict[tuple[str, int], str] = field(default_factory=dict)
    """The key of the last step, for each frame that it fitted and its place there."""
    frames: set[str] = field(default_factory=set)
    """Those frames."""
    endings: list[str] = field(default_factory=list)
    """Those of the keys that end a frame, and with it the encounter."""
    awaited: dict[str, Evidence] = field(default_factory=dict)
    """The peer's steps that may come next, by key."""
    upcoming: dict[str, Evidence] = field(default_factory=dict)
    """The agent's own, where it predicts outcomes."""
    choice: Choice | None = None

    @classmethod
    def of(cls, reply: Sequence[Any], outlines: Outlines) -> "Scene":
        position, cursors, answered, _ = reply
        scene = cls(position, cursors)
        for frame, done, turn, evidence in cursors:
            outline = outlines[frame]
            if done:
                scene.reached[frame, done] = outline.patterns[done - 1].key
                scene.frames.add(frame)
            if turn == 1:
                scene.own_turn = True
            elif turn == 0:
                scene.peer_turn = True
            elif outline.chains:
                scene.chained = True
            else:
                scene.complete = True
                scene.endings.append(scene.reached[frame, done])
            if evidence:
                pattern, side = outline.patterns[done], scene.upcoming if turn else scene.awaited
                if pattern.key not in side:
                    extras = read_extras(evidence[0]), read_extras(answered)
                    side[pattern.key] = Evidence.of(pattern, read_cells(evidence[1]), 1, *extras)
        return scene
