"""The steps that an agent has taken, until a transport has delivered them."""

import logging
import uuid
from collections.abc import Hashable
from dataclasses import dataclass, replace

from inffra.agent.encounters import Encounters
from inffra.reasoner import Step


@dataclass(frozen=True)
class Outgoing:
    """A step on its way to one receiver."""

    id: str
    """It stays the same however often the step is sent, so the receiver can tell a repeat."""
    conversation: Hashable
    step: Step
    receiver: str
    thread: str | None = None
    """What the transport calls this conversation with the receiver, once it has said so."""


class Outbox:
    """It keeps nothing unless it `is_used`, and never more than `limit` steps."""

    def __init__(self, encounters: Encounters, limit: int) -> None:
        self.is_used = False
        self.waiting: dict[str, Outgoing] = {}
        self.changed: dict[str, None] | None = None
        """For a store: the ids that have come or gone."""
        self._encounters, self._limit = encounters, limit

    def post(self, conversation: Hashable, steps: list[Step]) -> list[Step]:
        """Keep `steps`, and return them."""
        for step in steps if self.is_used else ():
            for receiver in [step.receiver] if step.receiver else step.audience:
                outgoing = Outgoing(uuid.uuid4().hex, conversation, step, receiver)
                self.waiting[outgoing.id] = outgoing
                self._note(outgoing.id)
        while len(self.waiting) > self._limit:
            oldest = next(iter(self.waiting.values()))
            logging.getLogger("inffra").warning("The outbox is full, and loses %.200r", oldest.step)
            self.delivered(oldest.id, None)
        return steps

    def unsent(self) -> list[Outgoing]:
        return [replace(each, thread=self._thread(each)) for each in self.waiting.values()]

    def delivered(self, id: str, thread: str | None) -> None:
        if outgoing := self.waiting.pop(id, None):
            self._note(id)
            for each in self._encounters.known(outgoing.conversation, outgoing.receiver):
                if thread not in (None, each.threads.get(outgoing.receiver)):
                    each.threads[outgoing.receiver] = str(thread)
                    self._encounters.touch(each)

    def _thread(self, outgoing: Outgoing) -> str | None:
        known = self._encounters.known(outgoing.conversation, outgoing.receiver)
        return next(filter(None, (each.threads.get(outgoing.receiver) for each in known)), None)

    def _note(self, id: str) -> None:
        if self.changed is not None:
            self.changed[id] = None
