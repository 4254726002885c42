"""What each event does to an encounter: a step heard, a step sent, a silence."""

import logging
from collections.abc import Iterator, Mapping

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
        worths = {peer: self._worth(each) for peer, each in encounters.items()}
        draws = self.mind.random.random(len(worths))
        pairs = zip(worths.items(), draws, strict=True)
        ranked = [(worth, draw, peer) for (peer, worth), draw in pairs if worth is not None]
        best = max(ranked)[2] if ranked else None
        for peer in goals:
            if peer != best and self.mind.learning:
                self.mind.pass_over(peer)
        return best

    def heard(self, encounter: EncounterState, step: Step) -> Iterator[Step]:
        """Take in the peer's step, and move if only the agent may."""
        if step.performative != "stop" and self._fits(encounter, step):
            if not (encounter.over or encounter.stage.peer_turn):
                yield from self.moves(encounter)
            return
        self.policy.unanswered(encounter)
        if step.performative == "stop":
            encounter.steps.append(step)
        elif encounter.stage.complete:
            encounter.superseded = True
        else:
            encounter.steps.append(step)
            yield self._stop(encounter)
        self.end(encounter)

    def silence(self, encounter: EncounterState) -> Iterator[Step]:
        self.policy.unanswered(encounter)
        yield from self._break_off(encounter)

    def moves(self, encounter: EncounterState, wait: bool = True) -> Iterator[Step]:
        """Decide and move, up to the first point where the peer may."""
        if not wait:
            self.policy.unanswered(encounter)
        while step := self._move(encounter, wait):
            yield step
            if encounter.over or encounter.stage.peer_turn:
                return
        if not encounter.stage.peer_turn:
            yield from self._break_off(encounter)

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
            utility = move.utility or 0.0
            if mind.utility and encounter.name == mind.name:
                utility = float(checked_values(mind.utility, [(step,)], 1)[0, 0])
            utility -= mind.cost(move)
        self.policy.see(encounter, transition, utility)
        encounter.steps.append(step)
        encounter.stages.append(stage)
        encounter.stage, encounter.trail = stage, encounter.trail.after(move)
        encounter.utility += utility
        if not (stage.own_turn or stage.peer_turn):
            self.end(encounter)
        return move

    def end(self, encounter: EncounterState) -> None:
        """Learn from the encounter and store it, finished or not."""
        encounter.over = True
        if encounter.learning and encounter.steps:
            self.policy.end(encounter)
            self.mind.make_room(encounter.peer)
            if encounter.stores:
                self.mind.reasoner.remember(encounter.stages)

    def reward(self, encounter: EncounterState, value: float) -> None:
        encounter.correction, encounter.rewarded = value - encounter.utility, True
        self._amend(encounter)

    def disclose(self, encounter: EncounterState, mean: float) -> None:
        encounter.mean = mean if encounter.over else None
        self._amend(encounter)

    def _worth(self, encounter: EncounterState) -> float | None:
        try:
            return self.policy.consider(encounter).worth()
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
            self.decision, chosen = self.policy.decide(encounter, wait)
            encounter.decided = True
            if chosen is None:
                return None
            step = Step.written(chosen[0].text)
            # It fails if a guard draws at random again, or if the step would store an expression.
            return step if self.take(encounter, step, "own", chosen[1]) else None
        except InffraError as error:
            self._blame_peer(error, encounter)
            return None

    def _blame_peer(self, error: InffraError, encounter: EncounterState, *latest: Step) -> None:
        """Raise `error` again, unless a value of the peer's may have caused it."""
        steps = [step for step in (*encounter.steps, *latest) if step.sender == encounter.peer]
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
        steps = [] if encounter.may_pass else [self._stop(encounter)]
        self.end(encounter)
        return steps

    def _stop(self, encounter: EncounterState) -> Step:
        stop = Step.stop(encounter.name, encounter.peer)
        encounter.steps.append(stop)
        encounter.utility -= self.mind.settings.message_cost
        return stop
