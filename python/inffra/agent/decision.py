"""One decision: which of the possible frames are desirable, and which of them to follow."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import chain

from inffra.agent.enactment import Assessment, Standing, assess
from inffra.agent.mind import Mind
from inffra.learning import boltzmann
from inffra.reasoner.reasoner import Viewpoint
from inffra.reasoner.scenes import Choice, Offer, Scene
from inffra.reasoner.tables import Table

_ROUNDING = 1e-12
_TRIES = 10
"""Of a frame whose worth cannot be foreseen. The peer may need as many to learn its own part."""
SILENCE = -_ROUNDING
"""The worth of saying nothing: 0, but a frame that ties with it goes first."""


class Ending(StrEnum):
    """The paper's five reasons for an option to end."""

    COMPLETE = "it is complete"
    INVALID = "it no longer matches the conversation"
    INADEQUATE = "its remaining steps are no longer possible"
    UNDESIRABLE = "it is no longer desirable"
    RULED_OUT = "the peer ruled out its best substitution"


@dataclass(slots=True)
class Appraisal:
    """One possible frame, in the light of its best substitution."""

    assessment: Assessment
    utility: float
    row: int
    desirable: bool
    unknown: bool
    """It has yet to show what it brings, and until then is taken to be worth at least 0."""


@dataclass(eq=False, slots=True)
class Decision:
    """The frames are appraised as they come up, so a frame that is not drawn may cost nothing."""

    mind: Mind
    view: Viewpoint
    scene: Scene
    choice: Choice
    offers: list[Offer]
    """Those of `choice` that are in question."""
    earned: float
    may_pass: bool
    """Saying nothing is an option too: the encounter has not begun, or may end here."""
    move: int
    temperature: float = 0.0
    chosen: Offer | None = None
    certain: bool = False
    """There was no draw: the current frame was kept, or it was time to try again."""
    ended: str | None = None
    """Which option ended here, and why."""
    _appraisals: dict[Offer, Appraisal | None] = field(default_factory=dict)
    _values: dict[Offer, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        mind = self.mind
        if mind.learning and mind.settings.choice == "boltzmann":
            self.temperature = mind.options.temperature(self.choice.state)
        if self.view.thorough:
            for offer in self.offers:
                self._appraisals[offer] = self._appraise(offer)
                self.q(offer)

    def appraise(self, offer: Offer) -> Appraisal | None:
        if offer not in self._appraisals:
            self._appraisals[offer] = self._appraise(offer)
        return self._appraisals[offer]

    def desirable(self, offer: Offer) -> bool:
        appraisal = self.appraise(offer)
        if appraisal is None or not appraisal.desirable:
            return False
        return self.move > 0 or appraisal.utility > _ROUNDING or not self._in_vain(appraisal)

    def q(self, offer: Offer) -> float:
        """Q(s, F), as it was when the decision was taken.

        With a learned peer model, it leans on the expected utility while it has had few updates.
        That follows each change of the model at once, where Q alone would have to be tried again.
        """
        if offer in self._values:
            return self._values[offer]
        entry = self.mind.options.entry(self.choice.state, offer.frame)
        value = entry.value if entry else 0.0
        if self.mind.blind and self.mind.predicts:
            value = value if entry else self.mind.hope
        elif self.mind.predicts and (appraisal := self.appraise(offer)):
            lean = (1 + entry.visits) ** -0.5 if entry else 1.0
            value += lean * (appraisal.utility - value)
            if appraisal.unknown:
                value = max(value, 0.0)
        self._values[offer] = value
        return value

    def best_q(self) -> float:
        """max Q(s, ·) over what the agent would choose among. Stopping is worth 0."""
        offers = self.offers
        for offer in sorted(offers, key=self.q, reverse=True) if len(offers) > 1 else offers:
            if self.desirable(offer):
                best = self.q(offer)
                return 0.0 if self.may_pass and best < 0 else best
        return 0.0

    def draw(self) -> Offer | None:
        """A Boltzmann choice among the desirable frames, or None for none of them."""
        offers = self.offers
        order: Sequence[int] = range(len(offers))
        # Each cursor has a lot of its own, so it does not matter which are known to be impossible.
        if (cursors := len(self.scene.cursors)) > 1 or self.may_pass:
            lots = self.mind.random.gumbel(0.0, 1.0, cursors + 1).tolist()
            if len(offers) > 1 or self.may_pass:
                own = [lots[offer.index] for offer in offers] + lots[-1:]
                order = boltzmann.ranking(self._scores(offers), self.temperature, own)
        for index in order:
            if index == len(offers):
                break
            if self.desirable(offers[index]):
                return offers[index]
        return None

    def probabilities(self) -> dict[Offer, float]:
        """The chance that each frame had."""
        if self.certain and self.chosen:
            return {self.chosen: 1.0}
        offers = list(filter(self.desirable, self.offers))
        if not offers:
            return {}
        chances = boltzmann.probabilities(self._scores(offers), self.temperature)
        return dict(zip(offers, chances.tolist(), strict=False))

    def _in_vain(self, gainless: Appraisal) -> bool:
        """It opens like a frame that is not worth it, and itself leads to nothing."""
        first = set(gainless.assessment.table.columns[0].texts())
        return not gainless.assessment.table.open and any(
            not other.desirable and not first.isdisjoint(other.assessment.table.columns[0].texts())
            for other in map(self.appraise, self.offers)
            if other
        )

    def retry(self) -> Offer | None:
        """The frame in which to give the peer another chance, unless something pays anyway."""
        if self.best_q() > 0:
            return None
        hopes = {
            offer: each.utility
            for offer in self.offers
            if (each := self.appraise(offer)) and each.assessment.promises(each.row)
        }
        return max(hopes, key=hopes.__getitem__, default=None)

    def _scores(self, offers: list[Offer]) -> list[float]:
        match self.mind.settings.choice:
            case "boltzmann":
                scores = [self.q(offer) for offer in offers]
            case "greedy":
                scores = [each.utility if each else 0.0 for each in map(self.appraise, offers)]
            case "random":
                scores = [0.0] * len(offers)
        return [*scores, SILENCE] if self.may_pass else scores

    def _unexplored(self, offer: Offer, table: Table) -> bool:
        """The frame's worth lies in values or later rounds that the agent has yet to see."""
        entry = self.mind.options.entry(self.choice.state, offer.frame)
        tries = entry.visits if entry else 0
        if not (self.mind.predicts and self.mind.learning):
            return table.open and not tries
        return tries < _TRIES and (table.open or any(each.outline.chains for each in table.sequels))

    def _untried(self, table: Table) -> list[int]:
        """The agent's choices whose answer only trying can tell. It tries ever fewer of them."""
        mind = self.mind
        if not (mind.predicts and mind.learning):
            return []
        # A reply past a `then` may not be possible for every row, so only an aligned one will do.
        replies = (sequel.columns[0] for sequel in table.sequels if sequel.rows == table.rows)
        columns = chain(table.columns, replies)
        evidence = next((column.evidence for column in columns if not column.own), None)
        if evidence is None:
            return []
        tried = mind.going_on.tried(evidence, self.view.peer)
        untried = [group for group in range(table.groups) if not tried[table.group(group).start]]
        allowed = 3 * (1 + mind.options.visits[self.choice.state]) ** 0.5
        return untried if table.groups - len(untried) < allowed else []

    def _appraise(self, offer: Offer) -> Appraisal | None:
        mind, state = self.mind, self.choice.state
        table = mind.reasoner.table(self.view, self.scene, self.choice, offer)
        if table is None:
            return None
        later = mind.worth_later(state, self.move) if table.sequels else 0.0
        assessment = assess(mind, table, Standing(self.view.peer, self.move, self.earned, later))
        untried = self._untried(table) if table.guessed and table.groups > 1 else None
        utility, row = assessment.best(untried)
        # What is gained counts towards keeping one's word. What is lost is lost either way.
        credit = max(self.earned, 0.0) if mind.settings.desirability == "whole" else 0.0
        unknown = bool(untried) or utility <= 0 and self._unexplored(offer, table)
        # Stopping takes a message too, so one that closes the encounter is no worse for its cost.
        cost = mind.settings.message_cost
        allowance = cost if cost and _closes(table) else 0.0
        desirable = credit + allowance + utility >= -_ROUNDING or unknown or mind.blind
        return Appraisal(assessment, utility, row, desirable, unknown)


def _closes(table: Table) -> bool:
    """All that is left of the frame, and of the encounter, is one message of the agent's."""
    first, *others = table.columns
    return first.own and not (others or first.pattern.is_action or table.outline.chains)
