"""The framing loop of one encounter: hear a step, decide, and move."""

from collections.abc import Collection, Iterator

from inffra.agent.decision import Decision
from inffra.agent.enactment import at
from inffra.agent.mind import Mind
from inffra.agent.options import Options
from inffra.agent.outcome import Outcome
from inffra.agent.utility import checked_values
from inffra.errors import LimitError
from inffra.reasoner import Step, Term, atom
from inffra.reasoner.reasoner import Mode, Viewpoint
from inffra.reasoner.scenes import Scene


class Framing:
    """One encounter, as one agent conducts it."""

    def __init__(
        self, mind: Mind, peer: str, learning: bool, name: str | None = None, stores: bool = True
    ) -> None:
        """To learn from a log, it may take the place of another `name`, and not store the steps."""
        self.mind = mind
        self._learning = learning
        self._stores = stores
        self.view = Viewpoint(name or mind.name, peer, mind.thorough)
        self.scene: Scene | None = None
        self.outcome = Outcome(mind, peer)
        self.decision: Decision | None = None
        self.over = False
        self.superseded = False
        """It had ended in silence, and the step that came next belongs to another."""
        self._options = Options(mind, self.outcome, learning)
        self._scenes: list[Scene] = []

    def begin(self, goal: Term | None) -> None:
        self.scene = self.mind.reasoner.opening(self.view, goal)

    def opening(self, goal: Term | None) -> Iterator[Step]:
        self.begin(goal)
        yield from self.moves(fresh=True)

    def answer(self, step: Step) -> Iterator[Step]:
        """Hear the peer's step, and move if only the agent may."""
        if step.performative != "stop" and self.hear(step):
            if not self.over and self.scene and not self.scene.peer_turn:
                yield from self.moves(fresh=True)
            return
        self.peer_left()
        if step.performative == "stop":
            self.view.steps.append(step)
        elif self.scene and self.scene.complete:
            self.superseded = True
        else:
            self.view.steps.append(step)
            yield self._stop()
        self.end()

    def silence(self) -> Iterator[Step]:
        self.peer_left()
        yield from self.break_off()

    def hear(self, step: Step, mode: Mode = "heard") -> bool:
        """Take in a step. If it fits no frame, return False and change nothing."""
        self._check_length()
        mind, before = self.mind, self.scene
        transition = mind.reasoner.step(self.view, before, step, mode)
        if transition is None:
            return False
        text, value, scene = transition
        if mind.utility and self.view.name == mind.name:
            value = float(checked_values(mind.utility, [(step,)], 1)[0, 0])
        if step.sender == self.view.peer:
            self._judge_peer(scene.reached.values())
        elif step.receiver is not None:
            value -= mind.settings.message_cost
        self._advance(step, value, scene, text)
        return True

    def moves(self, fresh: bool, wait: bool = True) -> Iterator[Step]:
        """Decide and move, up to the first point where the peer may. See `Reasoner.choice`."""
        if not wait:
            self.peer_left()
        while True:
            assert self.scene
            appraisal = self._options.follow(self.decide(fresh, wait))
            if appraisal is None:
                if not self.scene.peer_turn:
                    yield from self.break_off()
                return
            column = appraisal.assessment.table.columns[0]
            if not column.own:
                return
            self._check_length()
            step = column.step(appraisal.row)
            transition = self.mind.reasoner.step(self.view, self.scene, step, "own")
            if transition is None:  # A guard has drawn another lot, or the step would store a sum.
                yield from self.break_off()
                return
            self._advance(step, at(appraisal.assessment.values[0], appraisal.row), transition[2])
            yield step
            if self.over or self.scene.peer_turn:
                return
            fresh = True

    def decide(self, fresh: bool, wait: bool = True) -> Decision:
        """Weigh up the frames, without acting on them."""
        assert self.scene
        steps = self.view.steps
        choice = self.mind.reasoner.choice(self.view, self.scene, fresh)
        may_pass = self.scene.complete or not steps
        offers = choice.offers if wait else [offer for offer in choice.offers if offer.own]
        self.decision = Decision(
            self.mind,
            self.view,
            self.scene,
            choice,
            offers,
            self.outcome.reward,
            may_pass,
            len(steps),
        )
        return self.decision

    def break_off(self) -> list[Step]:
        """End the encounter, with `stop` unless it has not begun or may end here anyway."""
        silent = self.scene is not None and (self.scene.complete or not self.view.steps)
        steps = [] if silent else [self._stop()]
        self.end()
        return steps

    def peer_left(self) -> None:
        """The peer has stopped, or fallen silent, where it could have gone on."""
        self._judge_peer(())

    def end(self) -> None:
        """Close the last option and store the encounter, finished or not."""
        self.over = True
        if self._learning and self.view.steps:
            self._options.finish(len(self.view.steps))
            if self._stores and self._scenes:
                self.mind.reasoner.remember(self._scenes)
            if self.decision:
                self.outcome.settle()

    def _stop(self) -> Step:
        stop = Step.written(f"stop({atom(self.view.name)},{atom(self.view.peer)})")
        self.view.steps.append(stop)
        self.outcome.reward -= self.mind.settings.message_cost
        return stop

    def _check_length(self) -> None:
        limit = self.mind.settings.max_steps
        if len(self.view.steps) >= limit:
            raise LimitError(
                f"the encounter of {self.view.name} with {self.view.peer} went past {limit:,} "
                f"steps. Give its loop a reason to end, or raise max_steps"
            )

    def _judge_peer(self, reached: Collection[str]) -> None:
        mind = self.mind
        if self._learning and mind.predicts and self.scene:
            for key, evidence in self.scene.awaited.items():
                mind.going_on.learn(evidence, self.view.peer, len(self.view.steps), key in reached)
                if key in reached and self.scene.chained:
                    break  # The later replies to a `then` count only where this one is not made.

    def _advance(self, step: Step, value: float, scene: Scene, heard: str | None = None) -> None:
        if self.mind.filter and self.scene:
            ways = self.scene.upcoming if step.sender == self.view.name else self.scene.awaited
            self.outcome.endings = [ways[key] for key in ways if key in scene.endings]
            self.outcome.move = len(self.view.steps)
        self.view.steps.append(step)
        self._scenes.append(scene)
        self.outcome.reward += value
        self._options.see(scene, heard)
        self.scene = scene
        if not (scene.own_turn or scene.peer_turn):
            self.end()
