"""What each event does to an encounter: a step heard, a step sent, a silence."""

import logging
from collections.abc import Iterator, Mapping, Sequence

from inffra.agent.crossing import cross, note_step
from inffra.agent.learner import Learner
from inffra.agent.mind import Mind
from inffra.agent.options import PaperAgent
from inffra.agent.policy import Decision, Policy
from inffra.agent.state import EncounterState
from inffra.agent.utility import checked_values
from inffra.errors import InffraError, LimitError
from inffra.reasoner import Step, Term
from inffra.reasoner.moves import Move
from inffra.reasoner.reasoner import Mode

_MOST_HELD = 32


class Events:
    """It keeps nothing of any encounter. Each method yields the steps that the agent takes."""

    def __init__(self, mind: Mind, policy: Policy | None = None) -> None:
        self.mind = mind
        paper = mind.settings.peer_model == "paper"
        self.policy: Policy = policy or (PaperAgent(mind) if paper else Learner(mind))
        self.decision: Decision | None = None

    def new(self, peer: str, learning: bool, name: str | None = None) -> EncounterState:
        """To learn from a log, the agent may take the place of another `name`."""
        encounter = EncounterState(name or self.mind.name, peer, learning)
        self.policy.begin(encounter)
        return encounter

    def about_to_open(self, peer: str, goal: Term | None, learning: bool) -> EncounterState:
        encounter = self.new(peer, learning)
        view = encounter.view("")._replace(position="opening(self)")
        encounter.goal, encounter.stage = goal, self.mind.reasoner.stage(view, goal)
        return encounter

    def choose(self, goals: Mapping[str, Term | None]) -> str | None:
        """The best peer to open with. Being passed over counts as a meeting, so beliefs age."""
        encounters = {peer: self.about_to_open(peer, goal, False) for peer, goal in goals.items()}
        decisions = {peer: self._consider(each) for peer, each in encounters.items()}
        worths = {peer: each.worth() if each else None for peer, each in decisions.items()}
        draws = self.mind.random.random(len(worths))
        pairs = zip(worths.items(), draws, strict=True)
        ranked = [(worth, draw, peer) for (peer, worth), draw in pairs if worth is not None]
        best = max(ranked)[2] if ranked else None
        for peer in goals:
            if peer != best and self.mind.learning:
                self.mind.pass_over(peer)
        return best

    def refused(self, encounter: EncounterState, step: Step) -> Iterator[Step]:
        """End the encounter at a party's `stop`, or at a step that it cannot take in."""
        self.policy.unanswered(encounter)
        if step.performative == "stop":
            encounter.steps.append(step)
            if not encounter.stage.complete:
                yield from self._stops(encounter, step.sender)
        elif encounter.stage.complete:
            encounter.superseded = True
        else:
            encounter.steps.append(step)
            yield from self._stops(encounter)
        self.end(encounter)

    def takes_in(self, encounter: EncounterState, step: Step, is_new: bool) -> bool:
        """Whether `step` fits, has crossed one of the agent's, or has overtaken another.

        Unless it `is_new`, it may be a repeat, which is not held.
        """
        if self._fits(encounter, step) or self._crossed(encounter, step):
            return True
        if not is_new and encounter.has_heard(step):
            return False
        view = encounter.view("")
        earlier = (view._replace(position=stage.position) for stage, _ in encounter.in_flight)
        if len(encounter.held) < _MOST_HELD and any(
            self.mind.reasoner.overtakes(each, step) for each in (view, *earlier)
        ):
            encounter.held.append(step)
            return True
        return False

    def go_on(self, encounter: EncounterState) -> Iterator[Step]:
        """After a step was taken in: take any held ones that now fit, and move if it must."""
        if encounter.held:
            self._take_held(encounter)
        if not (encounter.over or encounter.stage.peer_turn or not encounter.steps):
            yield from self.moves(encounter)

    def late(self, encounter: EncounterState, step: Step) -> None:
        """`step` has come after the end, but may have crossed one of the agent's last."""
        encounter.held = [*encounter.held, step][-_MOST_HELD:]
        self._take_held(encounter)

    def _crossed(self, encounter: EncounterState, step: Step) -> bool:
        """Whether `step` was sent before the agent's latest ones arrived, if it fits there."""
        heard = cross(self.mind, self.policy.extras, encounter, step)
        if heard is None:
            return False
        encounter.utility += self._utility(encounter, step, heard.move)
        self._note(encounter, step)
        if encounter.over:
            self._amend(encounter)
        elif not (encounter.stage.own_turn or encounter.stage.peer_turn):
            self.end(encounter)
        return True

    def silence(self, encounter: EncounterState) -> Iterator[Step]:
        self.policy.unanswered(encounter)
        yield from self._break_off(encounter)

    def moves(self, encounter: EncounterState, wait: bool = True) -> Iterator[Step]:
        """Decide and move, up to the first point where another party may, or a `gather`."""
        if not wait:
            self.policy.unanswered(encounter)
        while not encounter.must_wait:
            if not (step := self._move(encounter, wait)):
                if not encounter.stage.peer_turn:
                    yield from self._break_off(encounter)
                return
            yield step.addressed(encounter.parties) if step.receiver is None else step
            if encounter.held:
                self._take_held(encounter)
            if encounter.over or encounter.stage.peer_turn:
                return
        if encounter.group:
            encounter.group.busy.discard(encounter.peer)
            encounter.group.waiting[encounter.peer] = None

    def take(
        self, encounter: EncounterState, step: Step, mode: Mode, utility: float | None = None
    ) -> Move | None:
        """Add a step. If it fits no frame, return None and change nothing."""
        mind = self.mind
        if len(encounter.steps) >= (limit := mind.settings.max_steps):
            raise LimitError(
                f"the encounter of {encounter.name} with {encounter.peer} went past {limit:,} "
                f"steps. Give its loop a reason to end, or raise max_steps"
            )
        transition = mind.reasoner.step(encounter.view(self.policy.extras), step, mode)
        if transition is None:
            return None
        move, stage = transition
        if utility is None:
            utility = self._utility(encounter, step, move)
        self.policy.see(encounter, transition, utility)
        note_step(encounter, step, stage)
        self._note(encounter, step)
        encounter.steps.append(step)
        encounter.stages.append(stage)
        encounter.stage, encounter.trail = stage, encounter.trail.after(move)
        encounter.utility += utility
        if not (stage.own_turn or stage.peer_turn):
            self.end(encounter)
        return move

    def end(self, encounter: EncounterState) -> None:
        """Learn from the encounter and store it, finished or not."""
        self.leave(encounter)
        if encounter.learning and encounter.steps:
            self.policy.end(encounter)
            self.mind.make_room(encounter.peer)
            if encounter.stores:
                self.mind.reasoner.remember(encounter.stages)
                self.mind.journal.append(("cases", encounter.stages))

    def leave(self, encounter: EncounterState) -> None:
        """The encounter is over, and nothing waits for it."""
        encounter.over = True
        if group := encounter.group:
            group.busy.discard(encounter.peer)
            group.waiting.pop(encounter.peer, None)
            if not group.goes_on:
                self.mind.reasoner.forget_said(group.number)

    def release(self, waiting: Sequence[EncounterState]) -> list[EncounterState]:
        """End their wait at a `gather`. The one whose best move leads by most comes first."""
        margins = []
        for encounter in waiting:
            encounter.gathered = True
            if group := encounter.group:
                group.busy.add(encounter.peer)
                del group.waiting[encounter.peer]
            decision = self._consider(encounter) if len(waiting) > 1 else None
            margins.append(decision.margin() if decision else 0.0)
        return [waiting[index] for index in sorted(range(len(waiting)), key=lambda i: -margins[i])]

    def reward(self, encounter: EncounterState, value: float) -> None:
        encounter.correction, encounter.rewarded = value - encounter.utility, True
        self._amend(encounter)

    def disclose(self, encounter: EncounterState, mean: float) -> None:
        encounter.mean = mean if encounter.over else None
        self._amend(encounter)

    def _take_held(self, encounter: EncounterState) -> None:
        def is_taken(step: Step) -> bool:
            fits = not encounter.over and self._fits(encounter, step)
            return fits or self._crossed(encounter, step)

        encounter.take_held(is_taken)

    def _utility(self, encounter: EncounterState, step: Step, move: Move) -> float:
        mind, utility = self.mind, move.utility or 0.0
        if mind.utility and encounter.name == mind.name:
            utility = float(checked_values(mind.utility, [(step,)], 1)[0, 0])
        return utility - mind.cost(move)

    def _note(self, encounter: EncounterState, step: Step) -> None:
        """Keep track of the parties, and of the group, as `step` is taken."""
        for party in (step.sender, step.receiver) if self.mind.reasoner.has_roles else ():
            if party not in (None, encounter.name, encounter.peer):
                encounter.others[str(party)] = None
        if (group := encounter.group) and not encounter.over:
            encounter.gathered = False
            group.waiting.pop(encounter.peer, None)
            group.busy.add(encounter.peer)
            self.mind.reasoner.note_said(group.number, encounter.peer, step)

    def _consider(self, encounter: EncounterState) -> Decision | None:
        try:
            return self.policy.consider(encounter)
        except InffraError as error:
            self._blame_peer(error, encounter)
            return None

    def _fits(self, encounter: EncounterState, step: Step) -> bool:
        try:
            return bool(self.take(encounter, step, "heard"))
        except InffraError as error:
            self._blame_peer(error, encounter, step)
            return False

    def _move(self, encounter: EncounterState, wait: bool) -> Step | None:
        """Take the agent's next step, unless it would rather not, or cannot."""
        try:
            decision, chosen = self.policy.decide(encounter, wait)
            self.decision = decision if self.mind.settings.explanations else None
            encounter.decided = True
            if chosen is None:
                return None
            step = Step.written(chosen[0].text)
            if encounter.goal and not encounter.steps:
                step = step.with_fields(encounter.goal)
            # It fails if a guard draws at random again, or if the step would store an expression.
            return step if self.take(encounter, step, "own", chosen[1]) else None
        except InffraError as error:
            self._blame_peer(error, encounter)
            return None

    def _blame_peer(self, error: InffraError, encounter: EncounterState, *latest: Step) -> None:
        """Raise `error` again, unless a value of the peer's may have caused it."""
        steps = [step for step in (*encounter.steps, *latest) if step.sender != encounter.name]
        if not self.mind.reasoner.blames(error, steps):
            raise error
        logging.getLogger("inffra").warning(
            "%r cannot go on with %r: %s", encounter.name, encounter.peer, error
        )

    def _amend(self, encounter: EncounterState) -> None:
        if encounter.over and encounter.learning and encounter.begun and encounter.decided:
            self.policy.amend(encounter)
            self.mind.make_room(encounter.peer)

    def _break_off(self, encounter: EncounterState) -> list[Step]:
        steps = [] if encounter.may_pass and not encounter.held else self._stops(encounter)
        self.end(encounter)
        return steps

    def _stops(self, encounter: EncounterState, stopped: str | None = None) -> list[Step]:
        """One for each party that the agent has dealt with, but for any that has `stopped`."""
        stops = [Step.stop(encounter.name, each) for each in encounter.parties if each != stopped]
        encounter.steps += stops
        encounter.in_flight.clear()
        encounter.utility -= self.mind.settings.message_cost * len(stops)
        return stops
