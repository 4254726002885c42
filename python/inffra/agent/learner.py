"""The default learner: it chooses the move of highest value, and teaches its models what came."""

import numpy as np

from inffra.agent import endings, loops, losses
from inffra.agent.decision import TreeDecision
from inffra.agent.growth import grow
from inffra.agent.mind import Mind
from inffra.agent.promises import pledges
from inffra.agent.search import search
from inffra.agent.state import EncounterState
from inffra.agent.trail import Trail, as_last_move
from inffra.agent.tree import reply_question, values_question
from inffra.agent.valuation import Valuation
from inffra.agent.yields import teach_yield
from inffra.learning.examples import LAST_MOVE, LAST_REPLY, Attributes
from inffra.reasoner.moves import Move, Transition

_LONGEST_LABEL = 1000
_RETURNS = 16


class Learner:
    """See policy.py for its methods."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self.extras = "attributes" if mind.utility else "attributes,utility"

    def begin(self, encounter: EncounterState) -> None:
        self._mind.meet(encounter)
        encounter.trail = Trail(loops=self._mind.reasoner.has_loops)
        encounter.context = self._context(encounter)

    def consider(self, encounter: EncounterState) -> TreeDecision:
        optimism = self._optimism(self._mind.learning)
        decision = self._weigh(encounter, np.random.default_rng(0), optimism, prunes=False)
        decision.keep_obstacles()
        return decision

    def decide(
        self, encounter: EncounterState, wait: bool
    ) -> tuple[TreeDecision, tuple[Move, float] | None]:
        mind = self._mind
        decision = self._weigh(
            encounter, mind.random, self._optimism(encounter.learning), wait=wait
        )
        if mind.settings.explanations:
            decision.keep_obstacles()
        encounter.context = decision.context
        if encounter.learning:
            self._learn_from(encounter, decision)
        if (chosen := decision.chosen) is None:
            return decision, None
        encounter.pledges = pledges(chosen)
        encounter.unasked = [said for said, reply in chosen.replies.items() if reply.is_cut]
        return decision, (chosen.move, chosen.utility)

    def see(self, encounter: EncounterState, transition: Transition, utility: float) -> None:
        move, stage = transition
        if not encounter.learning:
            return
        mind, trail = self._mind, encounter.trail
        record = mind.records.get(encounter.peer)
        record.stakes = max(record.stakes, abs(utility))
        if trail.length and not move.own:
            row = trail.row(encounter.context)
            mind.peer_model.learn(reply_question(trail), row, move.performative)
            unasked, encounter.unasked = encounter.unasked, []
            if 0 < len(move.label) <= _LONGEST_LABEL and move.performative not in unasked:
                mind.peer_model.learn(values_question(trail, move.performative), row, move.label)
            if move.label and not (stage.own_turn or stage.peer_turn):
                question = values_question(trail, move.performative)
                teach_yield(mind, question, row, utility, encounter.utility)
        for each in encounter.returns:
            each.reward += each.discount * utility
            each.discount *= mind.settings.gamma
        opens_frame = not trail.length or encounter.stage.situation
        if stage.situation and (stage.own_turn or not (move.own and opens_frame)):
            after = trail.after(move)
            encounter.returns.append(
                loops.loop_return(encounter.context, move.slot, stage.situation, after)
            )
            del encounter.returns[:-_RETURNS]

    def unanswered(self, encounter: EncounterState) -> None:
        if encounter.learning and encounter.stage.peer_turn and encounter.trail.length:
            row = encounter.trail.row(encounter.context)
            self._mind.peer_model.learn(reply_question(encounter.trail), row, "stop")

    def end(self, encounter: EncounterState) -> None:
        if not encounter.decided:
            return
        mind = self._mind
        record = mind.records.get(encounter.peer)
        if encounter.returns:
            ending, optimism = endings.Ending.of(encounter), self._optimism(True)
            (value,) = endings.ending_values(mind, encounter.context, record, [ending], optimism)
            loops.teach_returns(mind, encounter, value, mind.span(record))
        losses.count_trial(mind, encounter)
        record.last_reply = as_last_move(encounter.trail.last_reply, LAST_REPLY)
        last_move = as_last_move(encounter.trail.last_move)
        if last_move and last_move != record.last_move:
            record.last_move, record.other_move = last_move, record.last_move
        self.amend(encounter)

    def amend(self, encounter: EncounterState) -> None:
        mind, record = self._mind, self._mind.records.get(encounter.peer)
        record.best = max(record.best, encounter.reward)
        if encounter.rewarded or endings.is_rewarded(mind):
            record.gain = max(record.gain, encounter.reward)
            record.stakes = max(record.stakes, abs(encounter.reward))
            endings.teach_late_reward(mind, encounter)
        endings.teach_others(mind, encounter)

    def _context(self, encounter: EncounterState) -> Attributes:
        return {**encounter.meeting, **self._mind.reasoner.context(encounter.view(self.extras))}

    def _optimism(self, explores: bool) -> float:
        settings = self._mind.settings
        return 1.0 if explores and settings.choice == "boltzmann" else 0.0

    def _weigh(
        self,
        encounter: EncounterState,
        random: np.random.Generator,
        optimism: float,
        *,
        wait: bool = True,
        prunes: bool = True,
    ) -> TreeDecision:
        mind, view = self._mind, encounter.view(self.extras)
        context = self._context(encounter)

        def valued(top: Move, context: Attributes = context) -> Valuation:
            nodes = grow(mind, encounter, view, top, context)
            return Valuation(mind, encounter, context, nodes, optimism, wait)

        valuation = search(mind, encounter, view, valued, random, prunes)
        decision = TreeDecision(mind, encounter, view, valuation, context, valued)
        decision.choose(random)
        return decision

    def _learn_from(self, encounter: EncounterState, decision: TreeDecision) -> None:
        mind, valuation = self._mind, decision.valuation
        record = mind.records.get(encounter.peer)
        record.stakes, record.gain = valuation.record.stakes, valuation.record.gain
        if encounter.returns:
            span = loops.loop_span(mind, encounter, record)
            loops.teach_returns(mind, encounter, valuation.value, span)
        if chosen := decision.chosen:
            if point := list(chosen.move.point):
                record.favourites = [point, *(old for old in record.favourites if old != point)][:4]
            encounter.trial = valuation.trials.get(chosen, encounter.trial)
        if record.last_move and not encounter.decided:
            self._learn_effect(encounter, decision)

    def _learn_effect(self, encounter: EncounterState, decision: TreeDecision) -> None:
        """At the first decision: what the encounter is worth, after the previous last move."""
        mind, context, valuation = self._mind, decision.context, decision.valuation
        worths = [(context, valuation)]
        if not (encounter.steps or endings.heeds_last_move(mind)):
            return
        if valuation.record.other_move and not encounter.steps:
            # Only the models tell, so they can also say what another last move would have done.
            other = {key: value for key, value in context.items() if not key.startswith(LAST_MOVE)}
            other |= valuation.record.other_move
            worths.append((other, decision.valued(valuation.root.move, other)))
        for row, each in worths:
            worth = encounter.utility + each.value.mean
            endings.teach_next_encounter(mind, row, worth, mind.span(valuation.record))
