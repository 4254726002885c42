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
            if earlier := self.encounters.live(conversation, peer):
                self._drop(earlier)
        group = Group(next(self._groups), set(goals)) if len(goals) > 1 else None
        steps = []
        try:
            for peer, goal in goals.items():
                encounter = self.events.about_to_open(peer, goal, self._mind.learning)
                encounter.conversation, encounter.group = conversation, group
                steps += self._run(encounter, self.events.moves(encounter))
        except BaseException:  # The caller gets no step to send, so none of them has begun.
            for peer in goals:
                if begun := self.encounters.live(conversation, peer):
                    self._abandon(begun)
                    self.encounters.file(begun)
            raise
        return steps

    def hear(self, conversation: Hashable, step: Step) -> list[Step]:
        events, has_roles = self.events, self._mind.reasoner.has_roles
        involved = self._involving(conversation, step.sender)
        if step.performative == "stop":
            return self._run_each(involved, lambda each: events.refused(each, step))
        joinable = self.encounters.sharing(conversation) if has_roles else ()
        for each in dict.fromkeys([*involved, *joinable]):
            if each.steps and self._takes_in(each, step):
                return self._run(each, events.go_on(each))
        encounter = involved[0] if involved else None
        if encounter and encounter.steps:
            if not (has_roles and self._place(step) > 1):
                steps = self._run(encounter, events.refused(encounter, step))
                if not encounter.superseded:
                    return steps
            encounter = None
        if self._is_late(conversation, step):
            return []
        encounter = encounter or self._new(conversation, step.sender)
        if not self._takes_in(encounter, step):
            return self._run(encounter, events.refused(encounter, step))
        if has_roles:
            self._adopt_held(encounter)
        return self._run(encounter, events.go_on(encounter))

    def act(self, conversation: Hashable, peer: str | None, wait: bool) -> list[Step]:
        free = [each for each in self._involving(conversation, peer) if each.stage.own_turn]
        return self._run_each(free, lambda each: self.events.moves(each, wait))

    def silence(self, conversation: Hashable, peer: str | None) -> list[Step]:
        silent = self._involving(conversation, peer)
        if peer is None and silent and (group := silent[0].group) and group.busy:
            sharing = self.encounters.sharing(conversation)
            silent = [each for each in sharing if each.group is group and each.peer in group.busy]
        elif len(silent) > 1:
            silent = [each for each in silent if not each.is_gathering]
        return self._run_each(silent, self.events.silence)

    def live(self, conversation: Hashable, party: str | None) -> EncounterState | None:
        """The encounter under way with that peer, or else one in which it has a role."""
        involved = self._involving(conversation, party)
        return min(involved, key=lambda each: each.is_gathering, default=None)

    def _involving(self, conversation: Hashable, party: str | None) -> list[EncounterState]:
        if party is not None and self._mind.reasoner.has_roles:
            return self.encounters.involving(conversation, party)
        encounter = self.encounters.live(conversation, party)
        return [encounter] if encounter else []

    def _new(self, conversation: Hashable, peer: str) -> EncounterState:
        encounter = self.events.new(peer, self._mind.learning)
        encounter.conversation = conversation
        numbers = [each.number for each in self._involving(conversation, peer) if each.peer == peer]
        encounter.number = max(numbers, default=-1) + 1
        return encounter

    def _place(self, step: Step) -> int:
        """The first place in a frame at which `step` could be the agent's first, or else 0."""
        probe = EncounterState(self._mind.name, step.sender, False)
        fit = self._mind.reasoner.step(probe.view(""), step, "past")
        return min(each.done for each in fit.stage.cursors if each.done) if fit else 0

    def _adopt_held(self, encounter: EncounterState) -> None:
        """Steps of other senders may have overtaken the one with which `encounter` has begun."""
        for other in self.encounters.sharing(encounter.conversation) if encounter.steps else ():
            if not other.steps:
                other.held = [
                    step
                    for step in other.held
                    if encounter.over or not self._takes_in(encounter, step)
                ]
                if not other.held:
                    self._abandon(other)
                    self.encounters.file(other)

    def _is_late(self, conversation: Hashable, step: Step) -> bool:
        """Whether `step` may have crossed one of the agent's last, and opens nothing new."""
        ended = self.encounters.ended(conversation, step.sender)
        if not (ended and ended.in_flight) or self._place(step):
            return False
        self.events.late(ended, step)
        return True

    def _takes_in(self, encounter: EncounterState, step: Step) -> bool:
        try:
            return self.events.takes_in(encounter, step)
        except BaseException:
            self._abandon(encounter)
            self.encounters.file(encounter)
            raise

    def _run_each(
        self, encounters: list[EncounterState], event: Callable[[EncounterState], Iterator[Step]]
    ) -> list[Step]:
        going = (each for each in encounters if not each.over)
        return [step for each in going for step in self._run(each, event(each))]

    def _run(self, encounter: EncounterState, moves: Iterator[Step]) -> list[Step]:
        """Collect `moves`, and those of any encounters whose wait they end."""
        steps = self._collect(encounter, moves)
        while (group := encounter.group) and group.waiting and not group.busy:
            waiting = (self.encounters.live(encounter.conversation, peer) for peer in group.waiting)
            for each in self.events.release(list(filter(None, waiting))):
                if not each.over:
                    steps += self._collect(each, self.events.moves(each))
        return steps

    def _collect(self, encounter: EncounterState, moves: Iterator[Step]) -> list[Step]:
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
            if surplus := self.encounters.file(encounter):
                self._drop(surplus)
        if not self._mind.reasoner.has_roles:
            return steps
        # A `stop` ends all that two parties have in a conversation, so only the last one says it.
        return [
            step
            for step in steps
            if step.performative != "stop"
            or not self._involving(encounter.conversation, step.receiver)
        ]

    def _abandon(self, encounter: EncounterState) -> None:
        encounter.learning = False
        encounter.in_flight.clear()
        self.events.leave(encounter)

    def _drop(self, encounter: EncounterState) -> None:
        conversation, peer = encounter.conversation, encounter.peer
        steps = self._run(encounter, self.events.silence(encounter))
        if self._on_drop:
            self._on_drop(conversation, peer, steps)
        else:
            logging.getLogger("inffra").info(
                "%r has dropped the conversation %r with %r", self._mind.name, conversation, peer
            )
