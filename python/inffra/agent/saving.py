"""Encounters and unsent steps as JSON, for a memory file or a store."""

import json
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields
from functools import cache, lru_cache
from itertools import islice
from numbers import Integral
from typing import Any, NamedTuple
from uuid import UUID

from pydantic import ConfigDict, TypeAdapter

from inffra.agent.events import Events
from inffra.agent.outbox import Outgoing
from inffra.agent.state import EncounterState, Group
from inffra.errors import FileError, InffraError, SettingError
from inffra.reasoner import UNBOUNDED, Step, Term, call, string
from inffra.reasoner.moves import Stage

_FIELDS = [field.name for field in fields(EncounterState)]
_BLANK = EncounterState("", "", False)
_encode = json.JSONEncoder(separators=(",", ":"), default=asdict).encode


class Extent(NamedTuple):
    """How many of an encounter's steps and answers are written, and cannot change any more."""

    steps: int = 0
    answers: int = 0

    @classmethod
    def of(cls, encounter: EncounterState) -> "Extent":
        return cls(len(encounter.stages) - len(encounter.in_flight), len(encounter.answers))


def plain_id(id: Hashable) -> object:
    """A conversation's or a message's id, as JSON can hold it."""
    match id:
        case None | str() | int() | float() if id == id:
            return id
        case Integral():
            return int(id)
        case tuple():
            return list(map(plain_id, id))
        case UUID():
            return {"uuid": id.hex}
        case bytes():
            return {"bytes": id.hex()}
    raise SettingError(
        f"the id {id!r:.100} cannot be stored. Use text, a number, a UUID, bytes or a tuple"
    )


def read_id(plain: Any) -> Hashable:
    match plain:
        case list():
            return tuple(map(read_id, plain))
        case {"uuid": text}:
            return UUID(text)
        case {"bytes": text}:
            return bytes.fromhex(text)
    hash(plain)
    return plain  # type: ignore[no-any-return]


def dump(encounter: EncounterState, layout: str, written: Extent | None = None) -> str:
    """What is `written` already is left out, so a step costs the same however many came before."""
    written = written or Extent()
    values = {name: getattr(encounter, name) for name in _FIELDS}
    values = {name: value for name, value in values.items() if value != getattr(_BLANK, name)}
    answers = islice(encounter.answers.items(), written.answers, None)
    group = encounter.group
    return _encode(
        values
        | {
            "learning": encounter.learning,
            "conversation": plain_id(encounter.conversation),
            "group": group and [group.number, encounter.peer in group.waiting],
            "layout": layout,
            "after": written.steps,
            "steps": encounter.steps[written.steps :],
            "stages": encounter.stages[written.steps :],
            "answers": [[sender, plain_id(id), steps] for (sender, id), steps in answers],
        }
    )


def dump_outgoing(outgoing: Outgoing) -> str:
    return _encode([outgoing.id, plain_id(outgoing.conversation), outgoing.step, outgoing.receiver])


def load_outgoing(dumps: Iterable[str]) -> dict[str, Outgoing]:
    with _damaged("the outbox"):
        return {
            str(id): Outgoing(str(id), read_id(conversation), Step.written(step), str(receiver))
            for id, conversation, step, receiver in map(json.loads, dumps)
        }


def load(events: Events, dumps: Iterable[list[str]]) -> tuple[list[EncounterState], list[str]]:
    """The encounter of each list of dumps, and a note if some no longer fit the frames."""
    groups: dict[tuple[Hashable, int], Group] = {}
    encounters, lost = [], 0
    for texts in dumps:
        with _damaged("an encounter"):
            values = _joined(texts)
            encounter = _validated(values)
            if values["group"]:
                number, waits = values["group"]
                key = encounter.conversation, int(number)
                _join(encounter, groups.setdefault(key, Group(key[1], set())), waits)
            is_current = values["layout"] == events.mind.reasoner.layout
        if encounter.option:
            encounter.option.knowledge = events.mind.reasoner.version
        lost += not (is_current or _retrace(events, encounter))
        encounters.append(encounter)
    note = f"the frames have changed, and {lost:,} of the encounters under way will end in stop"
    return encounters, [note] if lost else []


@contextmanager
def _damaged(what: str) -> Iterator[None]:
    try:
        yield
    except (InffraError, ValueError, TypeError, LookupError) as error:
        raise FileError(f"{what} is damaged: {error!s:.200}") from None


def _joined(texts: list[str]) -> dict[str, Any]:
    lists: dict[str, list[Any]] = defaultdict(list)
    for text in texts:
        values: dict[str, Any] = json.loads(text)
        for name in "steps", "stages":
            lists[name][values["after"] :] = values[name]
        lists["answers"] += values["answers"]
    return values | lists


@cache
def _adapter() -> TypeAdapter[EncounterState]:
    EncounterState.__pydantic_config__ = ConfigDict(  # type: ignore[attr-defined]
        arbitrary_types_allowed=True, allow_inf_nan=False
    )
    return TypeAdapter(EncounterState)


def _validated(values: dict[str, Any]) -> EncounterState:
    """All that will stand in a request to Prolog is read, and written anew."""
    read = {
        "conversation": read_id(values["conversation"]),
        "answers": {(sender, read_id(id)): steps for sender, id, steps in values["answers"]},
        "group": None,
        "goal": values.get("goal") and Term.read(values["goal"], UNBOUNDED, 1000),
        "steps": list(map(Step.written, values["steps"])),
        "held": list(map(Step.written, values.get("held", ()))),
        "stage": _stage(values.get("stage", _BLANK.stage)),
        "stages": list(map(_stage, values["stages"])),
        "in_flight": [(_stage(at), Step.written(step)) for at, step in values.get("in_flight", ())],
    }
    return _adapter().validate_python(values | read)


def _stage(stage: list[Any]) -> list[Any]:
    return [_position(stage[0]), *stage[1:]]


@lru_cache(maxsize=16)
def _position(text: str) -> str:
    position: str = call("memory", f"position({string(text)})", UNBOUNDED, UNBOUNDED)
    return position


def _join(encounter: EncounterState, group: Group, waits: bool) -> None:
    encounter.group = group
    if waits:
        group.waiting[encounter.peer] = None
    elif not encounter.over:
        group.busy.add(encounter.peer)


def _retrace(events: Events, encounter: EncounterState) -> bool:
    """Find where its steps lead in frames that have been edited. Say whether they still fit."""
    encounter.in_flight.clear()
    if encounter.over:
        return True
    probe = EncounterState(encounter.name, encounter.peer, False)
    fits = all(events.take(probe, step, "past", 0.0) for step in encounter.steps)
    encounter.stage = probe.stage if fits else Stage("[]", (), False, "", False, True)
    encounter.stages = probe.stages if fits else [encounter.stage] * len(encounter.steps)
    return fits
