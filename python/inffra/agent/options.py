"""The paper's agent. Frames are its options: when one ends, and what it teaches (section 3.1)."""

from enum import StrEnum

from inffra.agent.endings import teach_others
from inffra.agent.framing import Framing
from inffra.agent.mind import Mind
from inffra.agent.state import EncounterState, Option
from inffra.reasoner.moves import Move, Transition

_LATER_RATE = 0.1


class Termination(StrEnum):
    """The paper's five reasons for an option to end."""

    COMPLETE = "it is complete"
    INVALID = "it no longer matches the conversation"
    INADEQUATE = "its remaining steps are no longer possible"
    UNDESIRABLE = "it is no longer desirable"
    RULED_OUT = "the peer ruled out its best substitution"


def termination(option: Option, current: int | None, framing: Framing) -> Termination | None:
    if not option.fits:
        return Termination.INVALID
    if not option.plan:
        return Termination.COMPLETE
    if current is None or framing.appraise(current) is None:
        return Termination.INADEQUATE
    if not framing.desirable(current):
        return Termination.UNDESIRABLE
    return Termination.RULED_OUT if option.ruled_out else None


class PaperAgent:
    """See policy.py for its methods."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        wanted = {"utility": mind.utility is None, "contents": mind.filter is not None}
        self.extras = ",".join(extra for extra in wanted if wanted[extra])

    def begin(self, encounter: EncounterState) -> None:
        if self._mind.filter:
            self._mind.meet(encounter)

    def consider(self, encounter: EncounterState) -> Framing:
        return Framing(self._mind, encounter, self.extras, wait=True, thorough=True)

    def decide(
        self, encounter: EncounterState, wait: bool
    ) -> tuple[Framing, tuple[Move, float] | None]:
        mind = self._mind
        # Skipping a guard that draws at random would change what the next one draws.
        thorough = mind.settings.explanations or not mind.reasoner.repeatable
        framing = Framing(mind, encounter, self.extras, wait, thorough)
        framing.chosen = self._follow(encounter, framing)
        appraisal = None if framing.chosen is None else framing.appraise(framing.chosen)
        if not (appraisal and encounter.option):
            return framing, None
        best = appraisal.best.best()
        encounter.option.plan = [move.text for move in best.path.moves]
        first = best.path.moves[0]
        return framing, (first, best.values[0]) if first.own else None

    def see(self, encounter: EncounterState, transition: Transition, utility: float) -> None:
        move, stage = transition
        encounter.rounds += bool(stage.situation)
        if (option := encounter.option) and option.plan:
            fitting = (cursor.frame for cursor in stage.cursors if cursor.done)
            option.fits = option.fits and option.frame in fitting
            option.ruled_out |= move.text != option.plan.pop(0)
        elif option:
            option.overrun = True

    def unanswered(self, encounter: EncounterState) -> None:
        """It assumes that a peer goes on, whatever happens."""

    def end(self, encounter: EncounterState) -> None:
        """The end of an encounter is terminal."""
        if encounter.option:
            self._close(encounter, max(len(encounter.steps), encounter.option.began + 1), 0.0)
        self._learn_later(encounter, 0.0)
        if encounter.decided:
            encounter.taught = {"raw": encounter.reward, "q": encounter.reward}
            self._mind.options.reward_sum += abs(encounter.reward)
            self._mind.options.episodes += 1

    def amend(self, encounter: EncounterState) -> None:
        """The update of Q is linear in the reward, so the last option can take the difference."""
        mind, learner, taught = self._mind, self._mind.options, encounter.taught
        reward = filtered = encounter.reward
        learner.reward_sum = max(learner.reward_sum + abs(reward) - abs(taught["raw"]), 0.0)
        if mind.filter and encounter.mean is not None:
            filtered = mind.filter(reward, encounter.mean)
            teach_others(mind, encounter)
        if encounter.credited:
            state, frame, slope = encounter.credited
            if entry := learner.entry(state, frame):
                entry.value += slope * (filtered - taught["q"])
                mind.journal.append(("state", state))
        taught |= {"raw": reward, "q": filtered}

    def _follow(self, encounter: EncounterState, framing: Framing) -> int | None:
        """Keep the current frame for as long as possible, and otherwise choose again."""
        mind, option = self._mind, encounter.option
        if encounter.choices and encounter.choices[0][1] + 2 <= encounter.rounds:
            self._learn_later(encounter, framing.worth() or 0.0)
        if option and option.began == framing.move and option.knowledge != mind.reasoner.version:
            option = encounter.option = None  # It has only waited, and there is news since.
        if option:
            offers = framing.offers
            current = next((index for index in offers if offers[index] == option.frame), None)
            reason = termination(option, current, framing)
            if reason is None:
                framing.kept = True
                return current
            if reason is Termination.COMPLETE and not option.overrun and framing.may_pass:
                return None  # The frame that it chose ends the encounter here.
            framing.ended = f"{option.frame} ended: {reason}"
            best = framing.worth() if encounter.learning else None
            self._close(encounter, framing.move, best or 0.0)
        index = framing.draw(mind.random)
        if encounter.learning and (index is not None or framing.may_pass):
            mind.options.visit(framing.state)
            mind.journal.append(("state", framing.state))
        if index is not None:
            if encounter.learning:
                encounter.choices.append((framing.state, encounter.rounds))
            encounter.option = Option(
                framing.state,
                framing.offers[index],
                framing.q[index],
                framing.move,
                encounter.reward,
                mind.reasoner.version,
            )
        return index

    def _close(self, encounter: EncounterState, steps: int, best_next: float) -> None:
        option, encounter.option = encounter.option, None
        if option and encounter.learning and steps > option.began:
            reward, duration = encounter.reward - option.earned_before, steps - option.began
            slope = self._mind.options.update(
                option.state, option.frame, option.start, reward, duration, best_next
            )
            encounter.credited = option.state, option.frame, slope
            self._mind.journal.append(("state", option.state))

    def _learn_later(self, encounter: EncounterState, value: float) -> None:
        later = self._mind.options.later
        while encounter.choices and encounter.choices[0][1] + 2 <= encounter.rounds:
            state, _ = encounter.choices.pop(0)
            known = later.get(state, value)
            later[state] = known + _LATER_RATE * (value - known)
            self._mind.journal.append(("state", state))
