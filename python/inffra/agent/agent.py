"""An agent, as a program meets it: it hears steps and returns its own."""

import logging
import math
import os
import threading
import time
import warnings
import weakref
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from numbers import Integral, Real
from typing import Any, NoReturn, Self

from inffra.agent import history, lifecycle, saving
from inffra.agent.dispatcher import Dispatcher
from inffra.agent.encounters import Watcher
from inffra.agent.events import Events
from inffra.agent.explanation import Explanation
from inffra.agent.mind import Mind
from inffra.agent.outbox import Outgoing
from inffra.agent.settings import Settings
from inffra.agent.store import Store
from inffra.agent.utility import Utility, one_reward
from inffra.errors import InffraError, MessageError, SettingError
from inffra.files import PathLike
from inffra.protocol.logs import Log, read_rewarded
from inffra.reasoner import Step, Term
from inffra.validation import checked

OnDrop = Callable[[Hashable, str, list[Step]], object]
"""Takes the conversation id, the peer, and the steps with which the agent has broken off."""

Goal = str | Mapping[str, Any] | list[Any] | float | None
"""Prolog text, or JSON data."""

_agents: "weakref.WeakSet[Agent]" = weakref.WeakSet()


@dataclass(frozen=True)
class Progress:
    """How far an encounter has come."""

    over: bool
    complete: bool
    """It has come to the end of a frame."""
    latest: list[Step]
    """The agent's steps at its latest event."""


class Agent:
    """An agent that converses by frames, and learns which of them pay with which peer.

    It loads `files` into a Prolog module of its own. `utility` replaces utility/3, `memory` is a
    file from `save`, and `on_drop` hears of each encounter that it ends to make room for another.
    With a `store`, each call is written to that SQLite file before it returns.
    The other keywords are those of `inffra.agent.Settings`.

    An encounter is known by its peer, and by a `conversation` id if it is given one. Any thread
    may call any method.
    """

    def __init__(
        self,
        name: str,
        *files: PathLike,
        seed: int | None = None,
        utility: Utility | None = None,
        memory: PathLike | None = None,
        store: PathLike | None = None,
        on_drop: OnDrop | None = None,
        **settings: Any,
    ) -> None:
        self.name = _name(name)
        self.settings = checked(Settings, settings)
        if not (seed is None or isinstance(seed, Integral) and seed >= 0):
            raise SettingError(f"seed = {seed!r}: it must be a whole number from 0")
        if not all(isinstance(file, str | os.PathLike) for file in files):
            raise SettingError("give the files one by one, as in Agent(name, *files)")
        for keyword, function in ("utility", utility), ("on_drop", on_drop):
            if not (function is None or callable(function)):
                raise SettingError(f"{keyword} = {function!r}: it must be a function")
        self._closed = "is closed"
        self._on_drop, self._uses_outbox, self._learns = on_drop, False, self.settings.learning
        self._new_mind = partial(Mind, name, files, self.settings, utility, seed)
        mind = self._new_mind()
        self._store = None if store is None else Store(store)
        try:
            dispatcher, self.notes = lifecycle.start(mind, memory, self._store)
        except BaseException:
            if self._store:
                self._store.close()
            raise
        self._open: Dispatcher | None = dispatcher
        self._lock = threading.RLock()
        _agents.add(self)
        if not mind.reasoner.has_frames:
            warnings.warn(f"{name} has no frames, so it can say nothing but stop", stacklevel=2)
        for note in self.notes:
            warnings.warn(f"{memory or store}: {note}", stacklevel=2)

    def __repr__(self) -> str:
        return f"Agent({self.name!r})"

    def __reduce__(self) -> NoReturn:
        raise InffraError("an agent cannot be copied or pickled. Use save() and memory=")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def open(
        self, peer: str | Iterable[str], goal: Goal = None, conversation: Hashable = None
    ) -> list[Step]:
        """Open an encounter, with `goal` as the first content. `[]` means that none is worth it.

        With a list of peers, it opens one with each, and decides across them at a `gather`.
        """
        peers = _peers(peer)
        contents = [self._goal(each, goal) for each in peers]
        with self._changing(conversation) as dispatcher:
            return dispatcher.open(conversation, dict(zip(peers, contents, strict=True)))

    def choose(self, peers: Iterable[str], goal: Goal = None) -> str | None:
        """The peer that is best to open with now, exploring as it should, or None for none."""
        if isinstance(peers, str):
            raise SettingError(f"give a list of peers to choose from, not the text {peers!r}")
        goals = {peer: self._goal(peer, goal) for peer in peers}
        with self._changing() as dispatcher:
            return dispatcher.events.choose(goals)

    def hear(
        self, step: str, conversation: Hashable = None, *, id: Hashable = None, act: bool = False
    ) -> list[Step]:
        """Take in a peer's step, and return the agent's own up to where the peer may move again.

        A step that fits no frame is answered with `stop`, unless it is a repeat. A repeated `id`
        gets its first answer again. With `act`, the agent also goes on where either party may.
        """
        heard = self._step(step)
        if heard.sender == self.name or heard.receiver not in (None, self.name):
            raise MessageError(f"{heard[:200]} is not from a peer to {self.name}")
        with self._changing(conversation, id) as dispatcher:
            return dispatcher.hear(conversation, heard, id, act)

    def has_heard(self, id: Hashable, sender: str, conversation: Hashable = None) -> bool:
        """Whether `hear` would take a message with that id for a repeat."""
        with self._lock:
            return bool(self._dispatcher.answered(conversation, sender, id))

    def act(
        self, conversation: Hashable = None, peer: str | None = None, wait: bool = True
    ) -> list[Step]:
        """Go on where either party may move. `[]` means that the agent waits, or is done.

        `wait=False` says that the peer has let its turn pass, so waiting for it is no option.
        """
        with self._changing() as dispatcher:
            return dispatcher.act(conversation, peer, wait)

    def silence(self, conversation: Hashable = None, peer: str | None = None) -> list[Step]:
        """The peer has fallen silent. End the encounter, with `stop` if it was incomplete."""
        with self._changing() as dispatcher:
            return dispatcher.silence(conversation, peer)

    def tick(self, now: float | None = None) -> dict[Hashable, list[Step]]:
        """End each encounter that has been silent for `timeout` seconds, as `silence` would."""
        if not (now is None or isinstance(now, Real) and math.isfinite(now)):
            raise SettingError(f"now = {now!r}: give seconds, as time.time() does")
        with self._changing() as dispatcher:
            timeout = self.settings.timeout
            return dispatcher.tick(time.time() if now is None else now, timeout) if timeout else {}

    @property
    def outbox(self) -> bool:
        """Whether it keeps each step that it takes, until that is `delivered`."""
        return self._uses_outbox

    @outbox.setter
    def outbox(self, value: bool) -> None:
        with self._lock:
            self._uses_outbox = self._dispatcher.outbox.is_used = value

    def unsent(self) -> list[Outgoing]:
        """What the outbox holds, the oldest first."""
        with self._lock:
            return self._dispatcher.outbox.unsent()

    def delivered(self, id: str, thread: str | None = None) -> None:
        """Take a step out of the outbox. Later ones to that receiver will carry the `thread`."""
        with self._changing() as dispatcher:
            dispatcher.outbox.delivered(id, thread)

    def progress(self, conversation: Hashable = None, peer: str | None = None) -> Progress | None:
        """That of the latest such encounter, or None if it knows of none."""
        with self._lock:
            if found := self._dispatcher.encounters.latest(conversation, peer):
                return Progress(found.over, found.stage.complete, found.addressed(found.latest))
            return None

    def finished(self, conversation: Hashable = None, peer: str | None = None) -> bool:
        """Whether no such encounter is under way."""
        with self._lock:
            return self._is_closed or self._dispatcher.live(conversation, peer) is None

    def gathering(self, conversation: Hashable = None, peer: str | None = None) -> bool:
        """Whether such an encounter waits at a `gather`, for others and not for its peer."""
        with self._lock:
            encounter = self._dispatcher.live(conversation, peer)
            return bool(encounter and encounter.is_gathering)

    def earned(self, conversation: Hashable = None, peer: str | None = None) -> float:
        """The raw reward of the latest such encounter, so far."""
        with self._lock:
            return self._dispatcher.encounters.recent(conversation, peer).reward

    def reward(self, value: float, conversation: Hashable = None, peer: str | None = None) -> None:
        """The latest such encounter has really brought `value`, whatever its utilities said."""
        amount = one_reward(value, "a reward")
        with self._changing() as dispatcher:
            dispatcher.events.reward(dispatcher.recent(conversation, peer), amount)

    def disclose(self, mean: float, conversation: Hashable = None, peer: str | None = None) -> None:
        """Give the agent's filter, if it has one, the mean raw reward of a finished encounter."""
        if self._mind.filter:
            value = one_reward(mean, "the neighbours' mean reward")
            with self._changing() as dispatcher:
                dispatcher.events.disclose(dispatcher.recent(conversation, peer), value)

    def observe(self, action: str, trusted: bool = True) -> None:
        """Apply the effects of anyone's `do`, seen outside an encounter.

        Unless it is `trusted`, an action whose preconditions fail changes nothing.
        """
        step = self._step(action)
        if step.performative != "do":
            raise MessageError(f"only an action can be observed, not {step[:200]}. Use hear")
        with self._changing():
            self._mind.reasoner.observe(step, trusted)

    def tell(self, *facts: str) -> None:
        """Add ground facts, of predicates that are declared dynamic."""
        with self._changing():
            self._mind.reasoner.change("+", facts)

    def forget(self, *facts: str) -> None:
        """Remove every fact that matches one of `facts`."""
        with self._changing():
            self._mind.reasoner.change("-", facts)

    def reset_knowledge(self) -> None:
        """Go back to the facts in the agent's files, and keep all that it has learned."""
        with self._changing():
            self._mind.reasoner.reset_knowledge()

    def query(self, goal: str) -> list[dict[str, Term]]:
        """The bindings of each solution of `goal`. It runs as code, so never pass a peer's text."""
        with self._changing():
            return self._mind.reasoner.query(goal)

    @property
    def learning(self) -> bool:
        """Whether it explores and learns. A change holds from the next encounter on."""
        return self._mind.learning

    @learning.setter
    def learning(self, value: bool) -> None:
        self._learns = self._mind.learning = value

    def explain(self) -> Explanation:
        """The agent's last decision."""
        with self._lock:
            if not self.settings.explanations:
                raise SettingError("explain() needs explanations = True")
            if self._events.decision is None:
                raise InffraError(f"{self.name} has not decided anything yet")
            return self._events.decision.explain()

    def consider(
        self, peer: str, prefix: str | Sequence[str] = (), goal: Goal = None
    ) -> Explanation:
        """Explain the decision that would follow `prefix`, without taking it."""
        content = self._goal(peer, goal)
        if isinstance(prefix, str):
            term = Term.read(prefix)
            prefix = term.args if term.name == "[]" else [term]
        steps = [self._step(step) for step in prefix]
        with self._lock:
            return history.decision_after(self._events, peer, steps, content).explain()

    def learn_from(
        self,
        log: Log,
        *,
        columns: Mapping[str, str] | None = None,
        content: str = "prolog",
    ) -> int:
        """Learn from past conversations and their rewards, its own or others'.

        Knowledge and Q stay as they are. Return how many conversations fitted only in part.
        """
        conversations = list(read_rewarded(log, columns, content, self._step).values())
        with self._changing():
            return history.learn_from(self._events, conversations)

    def save(self, path: PathLike) -> None:
        """Write the agent's memory, with its encounters and outbox, atomically."""
        with self._lock:
            lifecycle.save(self._dispatcher, path)

    def close(self) -> None:
        """Free the agent's Prolog memory and its store now, and not when it is garbage."""
        with self._lock:
            if self._open:
                self._mind.reasoner.program.close()
            if self._store:
                self._store.close()
            self._open = self._store = None

    @contextmanager
    def _changing(self, *ids: Hashable) -> Iterator[Dispatcher]:
        """Around a call: what it changes is stored before anyone hears of it."""
        with self._lock:
            dispatcher, store = self._dispatcher, self._store
            if store:
                saving.plain_id(ids)
            try:
                yield dispatcher
            finally:
                if store:
                    self._open = None  # If the store fails, the agent goes back to what it holds.
                    store.commit(dispatcher)
                    self._open = dispatcher
                while dispatcher.dropped:
                    (self._on_drop or self._log_drop)(*dispatcher.dropped.pop(0))

    def _log_drop(self, conversation: Hashable, peer: str, _: list[Step]) -> None:
        logging.getLogger("inffra").info(
            "%r has dropped the conversation %r with %r", self.name, conversation, peer
        )

    @property
    def _is_closed(self) -> bool:
        return self._open is None and self._store is None

    @property
    def _dispatcher(self) -> Dispatcher:
        if self._open is None:
            if self._store is None:
                raise InffraError(f"{self.name} {self._closed}")
            self._open, _ = lifecycle.start(self._new_mind(), None, self._store)
            self._open.outbox.is_used, self._mind.learning = self._uses_outbox, self._learns
        return self._open

    @property
    def _events(self) -> Events:
        return self._dispatcher.events

    @property
    def _mind(self) -> Mind:
        return self._events.mind

    def _watch(self) -> Watcher:
        """The encounters that move from now on, until `_unwatch`."""
        encounters: Watcher = {}
        with self._lock:
            self._dispatcher.encounters.watchers[id(encounters)] = encounters
        return encounters

    def _unwatch(self, encounters: Watcher) -> None:
        with self._lock:
            if self._open:
                self._open.encounters.watchers.pop(id(encounters), None)

    def _step(self, text: str) -> Step:
        return Step(text, self.settings.max_message_size, self.settings.max_depth)

    def _goal(self, peer: str, goal: Goal) -> Term | None:
        if _name(peer) == self.name:
            raise MessageError(f"{self.name} cannot be its own peer")
        if goal is None or isinstance(goal, Term):
            return goal
        limits = self.settings.max_message_size, self.settings.max_depth
        return Term.read(goal, *limits) if isinstance(goal, str) else Term.from_json(goal, *limits)

    def _after_fork(self) -> None:
        """The store stays the parent's. A thread that held the lock has left its work half done."""
        if self._store:
            self._store.disown()
        elif self._lock.acquire(blocking=False):
            self._lock.release()
            return
        self._lock, self._open, self._store = threading.RLock(), None, None
        self._closed = "was in use when this process was forked. Make a new agent here"


def _after_fork() -> None:
    for agent in _agents:
        agent._after_fork()


os.register_at_fork(after_in_child=_after_fork)


def _name(name: object) -> str:
    if not isinstance(name, str) or not name:
        raise SettingError(f"the name of an agent must be some text, not {name!r}")
    return name


def _peers(given: str | Iterable[str]) -> list[str]:
    peers = (
        list(map(_name, given))
        if isinstance(given, Iterable) and not isinstance(given, str)
        else [_name(given)]
    )
    if not peers:
        raise SettingError("the list of peers is empty. Name at least one")
    if repeated := [peer for peer, count in Counter(peers).items() if count > 1]:
        raise SettingError(f"{repeated[0]!r} is in the list of peers twice. Name each once")
    return peers
