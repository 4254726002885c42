"""Which encounter each call is about, and which others it sets going."""

import itertools
import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping

from inffra.agent.encounters import SPARE_ANSWERS, Encounters
from inffra.agent.events import Events
from inffra.agent.outbox import Outbox
from inffra.agent.state import EncounterState, Group
from inffra.reasoner import Step, Term

Drop = tuple[Hashable, str, list[Step]]
"""The conversation id, the peer, and the steps with which the agent has broken off."""


class Dispatcher:
    """Most public methods are those of `Agent`, on arguments that have been checked."""

    def __init__(self, events: Events) -> None:
        self.events = events
        self._mind = mind = events.mind
        self.encounters = Encounters(mind.settings.max_encounters, mind.reasoner.has_roles)
        self.outbox = Outbox(self.encounters, 2 * mind.settings.max_encounters)
        self.dropped: list[Drop] = []
        """The encounters that it has ended to make room, until the agent has told its user."""
        self._involving = self.encounters.involving
        self._groups = itertools.count(1)
        self._now: float | None = None

    def resume(self, encounters: Iterable[EncounterState]) -> None:
        """Go on with encounters that were saved."""
        surplus, groups = [], set()
        for each in sorted(encounters, key=lambda each: each.order):
            groups.add(each.group.number if each.group else 0)
            if (group := each.group) and group.goes_on:
                for text in each.said or each.steps:
                    self._mind.reasoner.note_said(group.number, each.peer, Step.written(text))
            surplus.append(self.encounters.put(each))
        self._groups = itertools.count(max(groups, default=0) + 1)
        for each in filter(None, surplus):
            self._drop(each)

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
                    self._discard(begun)
            raise
        return self.outbox.post(conversation, steps)

    def hear(self, conversation: Hashable, step: Step, id: Hashable, act: bool) -> list[Step]:
        if id is not None and (earlier := self.answered(conversation, step.sender, id)):
            return earlier.addressed(earlier.answers[step.sender, id])
        steps = self._hear(conversation, step, id is not None)
        if act and not steps:
            steps = self._act(conversation, step.sender, True)
        if id is not None:
            for holder in self.encounters.known(conversation, step.sender)[:1]:
                answers = holder.answers
                answers[step.sender, id] = [*steps]
                if holder.over and len(answers) > holder.trail.length + 2 * SPARE_ANSWERS:
                    del answers[next(iter(answers))]
                self.encounters.touch(holder)
        return self.outbox.post(conversation, steps)

    def answered(self, conversation: Hashable, sender: str, id: Hashable) -> EncounterState | None:
        """The encounter that has the answer to that message."""
        known = self.encounters.known(conversation, sender)
        return next((each for each in known if (sender, id) in each.answers), None)

    def act(self, conversation: Hashable, peer: str | None, wait: bool) -> list[Step]:
        return self.outbox.post(conversation, self._act(conversation, peer, wait))

    def silence(self, conversation: Hashable, peer: str | None) -> list[Step]:
        silent = self._involving(conversation, peer)
        if peer is None and silent and (group := silent[0].group) and group.busy:
            sharing = self.encounters.sharing(conversation)
            silent = [each for each in sharing if each.group is group and each.peer in group.busy]
        elif len(silent) > 1:
            silent = [each for each in silent if not each.is_gathering]
        return self.outbox.post(conversation, self._run_each(silent, self.events.silence))

    def tick(self, now: float, timeout: float) -> dict[Hashable, list[Step]]:
        ran_out: dict[Hashable, list[Step]] = {}
        self._now = now
        try:
            for each in self.encounters.under_way():
                if each.since + timeout <= now and not (each.over or each.is_gathering):
                    steps = self._run(each, self.events.silence(each))
                    self.outbox.post(each.conversation, steps)
                    ran_out.setdefault(each.conversation, []).extend(steps)
        finally:
            self._now = None
        return ran_out

    def live(self, conversation: Hashable, party: str | None) -> EncounterState | None:
        """The encounter under way with that peer, or else one in which it has a role."""
        involved = self._involving(conversation, party)
        return min(involved, key=lambda each: each.is_gathering, default=None)

    def recent(self, conversation: Hashable, party: str | None) -> EncounterState:
        """One that is about to change."""
        encounter = self.encounters.recent(conversation, party)
        self.encounters.touch(encounter)
        return encounter

    def _hear(self, conversation: Hashable, step: Step, is_new: bool) -> list[Step]:
        events, has_roles = self.events, self._mind.reasoner.has_roles
        involved = self._involving(conversation, step.sender)
        if step.performative == "stop":
            return self._run_each(involved, lambda each: events.refused(each, step))
        joinable = self.encounters.sharing(conversation) if has_roles else ()
        for each in dict.fromkeys([*involved, *joinable]):
            if each.steps and self._takes_in(each, step, is_new):
                return self._run(each, events.go_on(each))
        if not is_new and self._is_repeat(conversation, step):
            return []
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
        if not self._takes_in(encounter, step, is_new):
            return self._run(encounter, events.refused(encounter, step))
        if has_roles:
            self._adopt_held(encounter)
        return self._run(encounter, events.go_on(encounter))

    def _act(self, conversation: Hashable, peer: str | None, wait: bool) -> list[Step]:
        free = [each for each in self._involving(conversation, peer) if each.stage.own_turn]
        return self._run_each(free, lambda each: self.events.moves(each, wait))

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
                    if encounter.over or not self._takes_in(encounter, step, True)
                ]
                if not other.held:
                    self._discard(other)

    def _is_repeat(self, conversation: Hashable, step: Step) -> bool:
        """Whether `step`, which fits no encounter, was heard before and starts no new one."""
        known = self.encounters.known(conversation, step.sender)
        earlier = next(
            (each for each in known if each.has_heard(step) or each.had_heard(step)), None
        )
        if earlier and (earlier.over or earlier.stage.complete):
            place = self._place(step)
            return not place or (place > 1 and conversation is not None)
        return bool(earlier)

    def _is_late(self, conversation: Hashable, step: Step) -> bool:
        """Whether `step` may have crossed one of the agent's last, and opens nothing new."""
        ended = self.encounters.ended(conversation, step.sender)
        if not (ended and ended.in_flight) or self._place(step):
            return False
        self.events.late(ended, step)
        self.encounters.touch(ended)
        return True

    def _takes_in(self, encounter: EncounterState, step: Step, is_new: bool) -> bool:
        try:
            return self.events.takes_in(encounter, step, is_new)
        except BaseException:
            self._discard(encounter)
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
            encounter.since, encounter.latest = self._now or time.time(), [*steps]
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

    def _discard(self, encounter: EncounterState) -> None:
        self._abandon(encounter)
        self.encounters.file(encounter)

    def _drop(self, encounter: EncounterState) -> None:
        steps = self._run(encounter, self.events.silence(encounter))
        self.outbox.post(encounter.conversation, steps)
        self.dropped.append((encounter.conversation, encounter.peer, steps))
