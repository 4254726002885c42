"""Which encounter each call is about, and which others it sets going."""

import itertools
import logging
from collections.abc import Callable, Hashable, Iterator, Mapping

from inffra.agent.encounters import Encounters
from inffra.agent.events import Events
from inffra.agent.state import EncounterState, Group
from inffra.reasoner import Step, Term

OnDrop = Callable[[Hashable, str, list[Step]], object]
"""Takes the conversation id, the peer, and the steps with which the agent has broken off."""


class Dispatcher:
    """Each public method is the one of `Agent`, on arguments that have been checked."""

    def __init__(self, events: Events, on_drop: OnDrop | None) -> None:
        self.events = events
        self.encounters = Encounters(events.mind.settings.max_encounters)
        self._mind = events.mind
        self._on_drop = on_drop
        self._groups = itertools.count(1)

    def open(self, conversation: Hashable, goals: Mapping[str, Term | None]) -> list[Step]:
        for peer in goals:
            if self.encounters.live(conversation, peer):
                self._dropped(conversation, peer, self.silence(conversation, peer))
        group = Group(next(self._groups), set(goals)) if len(goals) > 1 else None
        steps = []
        try:
            for peer, goal in goals.items():
                encounter = self.events.about_to_open(peer, goal, self._mind.learning)
                encounter.group = group
                steps += self._run(conversation, encounter, self.events.moves(encounter))
        except BaseException:  # The caller gets no step to send, so none of them has begun.
            for peer in goals:
                if begun := self.encounters.live(conversation, peer):
                    self._abandon(begun)
                    self.encounters.file(conversation, begun)
            raise
        return steps

    def hear(self, conversation: Hashable, step: Step) -> list[Step]:
        events, sender = self.events, step.sender
        if self._mind.reasoner.has_roles and step.performative != "stop":
            for each in self._awaiting(conversation, sender):
                if events.takes_in(each, step):
                    return self._run(conversation, each, events.go_on(each))
        encounter = self.live(conversation, sender)
        if encounter and (encounter.steps or step.performative == "stop"):
            steps = self._run(conversation, encounter, events.heard(encounter, step))
            if not encounter.superseded:
                return steps
        if step.performative == "stop" or self._is_late(conversation, step):
            return []
        if encounter is None or encounter.over:
            encounter = events.new(sender, self._mind.learning)
        if self._mind.reasoner.has_roles and events.takes_in(encounter, step):
            self._adopt_held(conversation, encounter)
            return self._run(conversation, encounter, events.go_on(encounter))
        return self._run(conversation, encounter, events.heard(encounter, step))

    def act(self, conversation: Hashable, peer: str | None, wait: bool) -> list[Step]:
        encounter = self.live(conversation, peer)
        if encounter is None or not encounter.stage.own_turn:
            return []
        return self._run(conversation, encounter, self.events.moves(encounter, wait))

    def silence(self, conversation: Hashable, peer: str | None) -> list[Step]:
        encounter = self.live(conversation, peer)
        if encounter is None:
            return []
        if peer is None and encounter.group and encounter.group.busy:
            silent = [each for each in self.encounters.sharing(conversation) if each.group]
            peers = [each.peer for each in silent if each.peer in encounter.group.busy]
            return [step for each in peers for step in self.silence(conversation, each)]
        return self._run(conversation, encounter, self.events.silence(encounter))

    def live(self, conversation: Hashable, party: str | None) -> EncounterState | None:
        """The encounter under way with that peer, or else one in which it has a role."""
        encounter = self.encounters.live(conversation, party)
        if encounter or not self._mind.reasoner.has_roles:
            return encounter
        return next((e for e in self.encounters.sharing(conversation) if party in e.others), None)

    def _awaiting(self, conversation: Hashable, sender: str) -> list[EncounterState]:
        """Those that `sender` has a role in come before those that it might join."""
        begun = (each for each in self.encounters.sharing(conversation) if each.steps)
        return sorted(begun, key=lambda each: sender not in each.parties)

    def _adopt_held(self, conversation: Hashable, encounter: EncounterState) -> None:
        """Steps of other senders may have overtaken the one with which `encounter` has begun."""
        for other in self.encounters.sharing(conversation) if encounter.steps else ():
            if not other.steps:
                other.held = [
                    step
                    for step in other.held
                    if encounter.over or not self.events.takes_in(encounter, step)
                ]
                if not other.held:
                    self._abandon(other)
                    self.encounters.file(conversation, other)

    def _is_late(self, conversation: Hashable, step: Step) -> bool:
        """Whether `step` may have crossed one of the agent's last, and opens nothing new."""
        ended = self.encounters.ended(conversation, step.sender)
        if not (ended and ended.in_flight):
            return False
        probe = EncounterState(ended.name, ended.peer, False)
        if self._mind.reasoner.step(probe.view(""), step, "past"):
            return False
        self.events.late(ended, step)
        return True

    def _run(
        self, conversation: Hashable, encounter: EncounterState, moves: Iterator[Step]
    ) -> list[Step]:
        """Collect `moves`, and those of any encounters whose wait they end."""
        steps = self._collect(conversation, encounter, moves)
        while (group := encounter.group) and group.waiting and not group.busy:
            waiting = (self.encounters.live(conversation, peer) for peer in group.waiting)
            for each in self.events.release(list(filter(None, waiting))):
                if not each.over:
                    steps += self._collect(conversation, each, self.events.moves(each))
        return steps

    def _collect(
        self, conversation: Hashable, encounter: EncounterState, moves: Iterator[Step]
    ) -> list[Step]:
        """An error drops the encounter, so that the agent stays usable."""
        steps: list[Step] = []
        try:
            steps.extend(moves)
        except BaseException as error:
            self._abandon(encounter)
            if steps:
                error.add_note(f"Before that, {encounter.name} had taken: {', '.join(steps[-5:])}")
            raise
        finally:
            if surplus := self.encounters.file(conversation, encounter):
                conversation, encounter = surplus
                last = self._run(conversation, encounter, self.events.silence(encounter))
                self._dropped(conversation, encounter.peer, last)
        return steps

    def _abandon(self, encounter: EncounterState) -> None:
        encounter.learning = False
        encounter.in_flight.clear()
        self.events.leave(encounter)

    def _dropped(self, conversation: Hashable, peer: str, steps: list[Step]) -> None:
        if self._on_drop:
            self._on_drop(conversation, peer, steps)
        else:
            logging.getLogger("inffra").info(
                "%r has dropped the conversation %r with %r", self._mind.name, conversation, peer
            )
