"""Where an agent starts from, and what it saves."""

import warnings

from inffra.agent import history, memory, saving
from inffra.agent.dispatcher import Dispatcher
from inffra.agent.events import Events
from inffra.agent.mind import Mind
from inffra.agent.state import EncounterState
from inffra.agent.store import Store
from inffra.errors import FileError, SettingError
from inffra.files import PathLike, read_text


def start(mind: Mind, saved: PathLike | None, store: Store | None) -> tuple[Dispatcher, list[str]]:
    """From a `store` that has been used, or else a `saved` memory, or else the authored cases.

    With the dispatcher comes a sentence for each thing that does not fit the agent's files.
    """
    events = Events(mind)
    dispatcher = Dispatcher(events)
    encounters: list[EncounterState] = []
    notes: list[str] = []
    if store and not store.is_empty:
        return dispatcher, store.load(dispatcher)
    if saved is not None:
        dumps, notes = memory.restore(mind, read_text(saved), saved)
        try:
            encounters, more = saving.load(events, ([dump] for dump in dumps["encounter"]))
            dispatcher.outbox.waiting = saving.load_outgoing(dumps["unsent"])
        except FileError as error:
            raise FileError(f"{saved}: {error}") from None
        notes += more
    elif mind.reasoner.has_cases and mind.settings.peer_model == "learned":
        history.learn_from_cases(events)
    if store:
        store.watch(dispatcher)
        dispatcher.encounters.touch(*encounters)
        dispatcher.outbox.changed = dict.fromkeys(dispatcher.outbox.waiting)
    dispatcher.resume(encounters)
    if store:
        store.commit(dispatcher, must=True)
    return dispatcher, notes


def save(dispatcher: Dispatcher, path: PathLike) -> None:
    mind, encounters = dispatcher.events.mind, []
    for each in filter(_is_wanted, dispatcher.encounters.ended_or_not()):
        try:
            encounters.append(saving.dump(each, mind.reasoner.layout))
        except SettingError as error:
            if not each.over:
                warnings.warn(f"{path} lacks an encounter: {error}", stacklevel=3)
    unsent = map(saving.dump_outgoing, dispatcher.outbox.waiting.values())
    memory.save(mind, {"encounter": encounters, "unsent": unsent}, path)


def _is_wanted(encounter: EncounterState) -> bool:
    """One that has ended is kept only where an id could name it, or its group goes on."""
    group = encounter.group
    is_named = encounter.conversation is not None or encounter.answers or encounter.threads
    return bool(not encounter.over or is_named or (group and group.goes_on))
