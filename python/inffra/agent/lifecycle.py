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
            encounters, more = saving.load(events, ([dump] for dump in dumps))
        except FileError as error:
            raise FileError(f"{saved}: {error}") from None
        notes += more
    elif mind.reasoner.has_cases and mind.settings.peer_model == "learned":
        history.learn_from_cases(events)
    if store:
        store.watch(dispatcher)
    dispatcher.resume(encounters)
    if store:
        store.commit(dispatcher, must=True)
    return dispatcher, notes


def save(dispatcher: Dispatcher, path: PathLike) -> None:
    """An encounter that has ended is saved only for the sake of others in its group."""
    mind, dumps = dispatcher.events.mind, []
    for each in dispatcher.encounters.ended_or_not():
        if not each.over or (each.group and (each.group.busy or each.group.waiting)):
            try:
                dumps.append(saving.dump(each, mind.reasoner.layout))
            except SettingError as error:
                warnings.warn(f"{path} lacks an encounter: {error}", stacklevel=3)
    memory.save(mind, dumps, path)
