"""Frames as options: when one ends, and what it teaches (section 3.1 of the paper)."""

from collections.abc import Sequence
from dataclasses import dataclass

from inffra.agent.decision import Appraisal, Decision, Ending
from inffra.agent.mind import Mind
from inffra.agent.outcome import Outcome
from inffra.reasoner.scenes import Offer, Scene
from inffra.reasoner.tables import Column

_LATER_RATE = 0.1


@dataclass(slots=True)
class Option:
    """A frame that is being followed."""

    state: str
    frame: str
    start: float
    """Its Q when it was chosen."""
    began: int
    """The number of steps before it."""
    earned_before: float
    knowledge: int
    """The version of the knowledge in which it was chosen."""
    trial: bool
    """It gives the peer another chance, and so goes on although it is undesirable."""
    plan: Sequence[Column] = ()
    row: int = 0
    """The frame's last steps, and the row of the most desirable substitution."""
    left: int = 0
    """How many of those steps are still ahead."""
    fits: bool = True
    ruled_out: bool = False

    def ending(self, current: Offer | None, decision: Decision) -> Ending | None:
        """Which of the paper's five reasons ends it, if any."""
        if not self.fits:
            return Ending.INVALID
        if self.left <= 0:
            return Ending.COMPLETE
        if current is None or decision.appraise(current) is None:
            return Ending.INADEQUATE
        if not (self.trial or decision.desirable(current)):
            return Ending.UNDESIRABLE
        return Ending.RULED_OUT if self.ruled_out else None


class Options:
    """The options of one encounter, one after the other."""

    def __init__(self, mind: Mind, outcome: Outcome, learning: bool) -> None:
        self._mind = mind
        self._outcome = outcome
        self._learning = learning
        self._explores = learning and mind.predicts and mind.settings.choice == "boltzmann"
        self._has_chosen = False
        self._current: Option | None = None
        self._rounds = 0
        """How many `then`s have been passed."""
        self._earlier: list[tuple[str, int]] = []
        """The states of recent choices, and the round of each."""

    def follow(self, decision: Decision) -> Appraisal | None:
        """Keep the current frame for as long as possible, and otherwise choose again."""
        if self._earlier and self._earlier[0][1] + 2 <= self._rounds:
            self._learn_later(decision.best_q())
        option, knowledge = self._current, decision.choice.knowledge
        if option and option.began == decision.move and option.knowledge != knowledge:
            option = self._current = None  # It has only waited, and there is news since.
        if option:
            offer = next((each for each in decision.offers if each.frame == option.frame), None)
            ending = option.ending(offer, decision)
            if offer and not ending:
                decision.certain = True
                return self._enact(option, decision, offer)
            if ending is Ending.COMPLETE and option.left == 0 and decision.may_pass:
                return None  # The frame that it chose ends the encounter here.
            decision.ended = f"{option.frame} ended: {ending}"
            self._close(decision.move, decision.best_q() if self._learning else 0.0)
        return self._choose(decision)

    def see(self, scene: Scene, heard: str | None) -> None:
        """A step has led to `scene`. Unless it was the agent's own move, `heard` is its text."""
        self._rounds += scene.chained
        if option := self._current:
            if option.left > 0:
                option.fits = option.fits and option.frame in scene.frames
                if heard and heard != option.plan[-option.left].text(option.row):
                    option.ruled_out = True
            option.left -= 1

    def finish(self, steps: int) -> None:
        """The encounter has ended after that many `steps`. Its end is terminal."""
        if self._current:
            self._close(max(steps, self._current.began + 1), 0.0)
        self._learn_later(0.0)

    def _choose(self, decision: Decision) -> Appraisal | None:
        state, first = decision.choice.state, not self._has_chosen
        self._has_chosen = True
        offer = self._first_choice(decision) if first and self._explores else decision.draw()
        if self._learning and (offer or decision.may_pass):
            self._mind.options.visits[state] += 1
        if offer is None:
            return None
        if self._learning:
            self._earlier.append((state, self._rounds))
        option = self._current = Option(
            state,
            offer.frame,
            decision.q(offer),
            decision.move,
            self._outcome.reward,
            decision.choice.knowledge,
            trial=decision.certain,
        )
        return self._enact(option, decision, offer)

    def _first_choice(self, decision: Decision) -> Offer | None:
        """Whether to deal with the peer at all goes on its record."""
        key = decision.view.peer, decision.choice.state
        record = self._mind.records[key]
        offer = decision.retry() if record.is_due() else None
        decision.certain = offer is not None
        offer = offer or decision.draw()
        appraisal = decision.appraise(offer) if offer else None
        if appraisal and appraisal.assessment.promises(appraisal.row):
            self._outcome.record = record
        else:
            record.waited += 1
        return offer

    def _enact(self, option: Option, decision: Decision, offer: Offer) -> Appraisal:
        appraisal = decision.appraise(offer)
        assert appraisal
        option.plan, option.row = appraisal.assessment.table.columns, appraisal.row
        option.left = len(option.plan)
        decision.chosen = offer
        return appraisal

    def _close(self, steps: int, best_next: float) -> None:
        option, self._current = self._current, None
        if option and self._learning and steps > option.began:
            learner, reward = self._mind.options, self._outcome.reward - option.earned_before
            slope = learner.update(
                option.state, option.frame, option.start, reward, steps - option.began, best_next
            )
            self._outcome.credit(learner.q[option.state][option.frame], slope)

    def _learn_later(self, value: float) -> None:
        later = self._mind.later
        while self._earlier and self._earlier[0][1] + 2 <= self._rounds:
            state, _ = self._earlier.pop(0)
            known = later.get(state, value)
            later[state] = known + _LATER_RATE * (value - known)
