"""The attributes that the steps of an encounter have left behind."""

import sys
from collections.abc import Mapping
from typing import NamedTuple

from inffra.learning.examples import LAST_MOVE, SUBJECT, Attributes
from inffra.reasoner.moves import Move

_MOST = 128


class Trail(NamedTuple):
    """Each slot, such as "my offer", has the attributes of its last two steps."""

    attributes: Attributes = {}
    slot: str = "opening"
    """That of the last step."""
    length: int = 0
    afterstate: Attributes = {}
    """The attributes just after the agent's last step, which learned values go by."""
    last_move: Attributes = {}
    """That step's own, as the next encounter will see them."""
    last_reply: Attributes = {}
    """The same of the peer's last step, if that came after one of the agent's."""
    loops: bool = False
    """The frames have a loop, so a slot may come round more often than it keeps steps."""

    def after(self, move: Move, cleared: dict[str, Attributes] | None = None) -> "Trail":
        """`cleared` saves work where many moves follow this trail."""
        cleared = {} if cleared is None else cleared
        if move.slot not in cleared:
            cleared[move.slot] = _cleared(self.attributes, move.slot)
        length = self.length + 1
        attributes = {**cleared[move.slot], **move.attributes, "~step#": float(length)}
        if self.loops and len(attributes) < _MOST:
            attributes |= self._by_subject(move)
        if move.own:
            attributes |= self._changes(move)
            return Trail(
                attributes,
                move.slot,
                length,
                attributes,
                move.attributes,
                self.last_reply,
                self.loops,
            )
        reply = move.attributes if self.afterstate else {}
        return Trail(
            attributes, move.slot, length, self.afterstate, self.last_move, reply, self.loops
        )

    def row(self, context: Attributes) -> Attributes:
        """All that the models go by here."""
        return {**context, **self.attributes}

    def _by_subject(self, move: Move) -> Attributes:
        """What the agent has said of each subject, and the reply, whatever the order of them."""
        slot, own = (move.slot, move.attributes) if move.own else (self.slot, self.last_move)
        symbols = [
            value for name, value in own.items() if name.startswith(slot) and name[-1] != "#"
        ]
        if not symbols:
            return {}
        subject = f"{SUBJECT}{slot} {' '.join(map(str, symbols))}:"
        return {subject: "no reply yet"} if move.own else as_last_move(move.attributes, subject)

    def _changes(self, move: Move) -> dict[str, float]:
        """How far each number in `move` lies from that in the same place of the step before."""
        changes = {}
        for name, value in move.attributes.items():
            if isinstance(value, float) and name[0] != "~":
                place = name[len(move.slot) :]
                if isinstance(before := self.attributes.get(self.slot + place), float):
                    changes[f"~{move.slot}: change{place[1:]}"] = value - before
        return changes


def as_last_move(attributes: Attributes, prefix: str = LAST_MOVE) -> dict[str, float | str]:
    """A move's performative and values, under names that do not depend on its slot."""
    general: dict[str, float | str] = {}
    for name, value in attributes.items():
        slot, _, part = name.partition(":")
        if part == "said":
            general[prefix] = slot.partition(" ")[2]
        elif name[0] != "~":
            general[sys.intern(f"{prefix}:{part}")] = value
    return general


def _cleared(attributes: Attributes, slot: str) -> Mapping[str, float | str]:
    if f"~{slot}:said" not in attributes:
        return attributes
    latest, earlier = (f"{slot}:", f"~{slot}:"), f"~earlier {slot}:"
    return {
        sys.intern("~earlier " + name.lstrip("~")) if name.startswith(latest) else name: value
        for name, value in attributes.items()
        if not name.startswith(earlier)
    }
