"""The paper's choice of a frame: Boltzmann over Q, among those that are possible and desirable."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from inffra.agent.enactment import Choice, assess
from inffra.agent.explanation import (
    Candidate,
    Explanation,
    PossibleFrame,
    PossibleMove,
    PossibleReply,
    Prediction,
)
from inffra.agent.mind import Mind
from inffra.agent.policy import lead
from inffra.agent.state import EncounterState
from inffra.learning import boltzmann
from inffra.reasoner import Step
from inffra.reasoner.moves import Path
from inffra.reasoner.terms import shown

_ROUNDING = 1e-12
"""Saying nothing is worth 0, but a frame that ties with it goes first."""
_INITIAL_VALUE = 1.5
"""Of a second `then`, in units of the mean absolute reward, so that later rounds get seen."""


@dataclass(slots=True)
class Appraisal:
    """One possible frame, in the light of its best substitution."""

    choices: list[Choice]
    best: Choice
    desirable: bool
    open: bool
    """Some variable of the peer's has no value, not even from a case."""

    def first_steps(self) -> set[str]:
        return {each.path.moves[0].text for choice in self.choices for each in choice.enactments}


class Framing:
    """Frames go by their cursor's index. One that is not drawn may never be appraised."""

    def __init__(
        self, mind: Mind, encounter: EncounterState, extras: str, wait: bool, thorough: bool
    ) -> None:
        self._mind, self._encounter = mind, encounter
        self._view = encounter.view(extras)._replace(position=encounter.stage.position)
        self._cursors = encounter.stage.cursors
        self.move, self.may_pass = len(encounter.steps), encounter.may_pass
        movers = ("self", "peer") if wait else ("self",)
        self.offers = {
            index: cursor.frame
            for index, cursor in enumerate(self._cursors)
            if cursor.mover in movers
        }
        self.state = mind.reasoner.state(self._view)
        explores = mind.learning and mind.settings.choice == "boltzmann"
        self.temperature = mind.options.temperature(self.state) if explores else 0.0
        entries = (mind.options.entry(self.state, frame) for frame in self.offers.values())
        self._entries = dict(zip(self.offers, entries, strict=True))
        self.q = {index: entry.value if entry else 0.0 for index, entry in self._entries.items()}
        self.chosen: int | None = None
        self.kept = False
        """There was no draw: the current frame was kept."""
        self.ended: str | None = None
        self._appraisals: dict[int, Appraisal | None] = {}
        self._obstacles = "[]"
        if thorough:
            possible = [frame for index, frame in self.offers.items() if self.appraise(index)]
            self._obstacles = mind.reasoner.obstacles(self._view, possible)

    def appraise(self, index: int) -> Appraisal | None:
        if index not in self._appraisals:
            paths = self._mind.reasoner.paths(self._view, index)
            self._appraisals[index] = self._appraise(index, paths) if paths else None
        return self._appraisals[index]

    def desirable(self, index: int) -> bool:
        """A frame that gains nothing does not open with a step that another shows to be a loss."""
        appraisal = self.appraise(index)
        if appraisal is None or not appraisal.desirable:
            return False
        if self.move or appraisal.best.expected > _ROUNDING or appraisal.open:
            return True
        others = filter(None, map(self.appraise, self.offers))
        steps = appraisal.first_steps()
        return all(each.desirable or steps.isdisjoint(each.first_steps()) for each in others)

    def worth(self) -> float | None:
        ranked = sorted(self.offers, key=self.q.__getitem__, reverse=True)
        best = next((self.q[index] for index in ranked if self.desirable(index)), None)
        return None if best is None or self.may_pass and best < 0 else best

    def margin(self) -> float:
        appraisals = filter(None, map(self.appraise, self.offers))
        return lead(appraisal.best.expected for appraisal in appraisals)

    def draw(self, random: np.random.Generator) -> int | None:
        """A Boltzmann choice among the desirable frames, or None for none of them."""
        offers: list[int] = list(self.offers)
        order: Sequence[int] = range(len(offers))
        # Each cursor has its own draw, so it does not matter which are known to be impossible.
        if len(self._cursors) > 1 or self.may_pass:
            draws = random.gumbel(0.0, 1.0, len(self._cursors) + 1).tolist()
            own = [draws[index] for index in offers] + draws[-1:]
            order = boltzmann.ranking(self._scores(offers), self.temperature, own)
        for place in order:
            if place == len(offers):
                break
            if self.desirable(offers[place]):
                return offers[place]
        return None

    def explain(self) -> Explanation:
        view, chances = self._view, self._probabilities()
        appraisals = {index: each for index in self.offers if (each := self.appraise(index))}
        frames = [
            PossibleFrame(
                self.offers[index],
                self.q[index],
                chances.get(index, 0.0),
                self.desirable(index),
                sorted(map(_candidate, each.choices), key=lambda one: -one.expected_utility),
            )
            for index, each in appraisals.items()
        ]
        prefix = view.steps[: self.move]
        reasons = self._mind.reasoner.reasons(prefix, self._obstacles)
        stop = str(Step.stop(view.peer, view.name))
        choices = [choice for each in appraisals.values() for choice in each.choices]
        best = self.chosen is not None and appraisals[self.chosen].best.best().path.moves[0]
        return Explanation(
            view.name,
            view.peer,
            list(map(str, prefix)),
            self.state,
            self.temperature,
            None if self.chosen is None else self.offers[self.chosen],
            self.ended,
            frames,
            {name: why for name, why in reasons.items() if all(name != f.frame for f in frames)},
            _moves(choices, stop),
            shown(best.text) if best and best.own else None,
            by_frame=True,
        )

    def _probabilities(self) -> dict[int, float]:
        if self.kept and self.chosen is not None:
            return {self.chosen: 1.0}
        offers = list(filter(self.desirable, self.offers))
        if not offers:
            return {}
        chances = boltzmann.probabilities(self._scores(offers), self.temperature)
        return dict(zip(offers, chances.tolist(), strict=False))

    def _scores(self, offers: list[int]) -> list[float]:
        match self._mind.settings.choice:
            case "boltzmann":
                scores = [self.q[index] for index in offers]
            case "greedy":
                scores = [
                    each.best.expected if each else 0.0 for each in map(self.appraise, offers)
                ]
            case "random":
                scores = [0.0] * len(offers)
        return [*scores, -_ROUNDING] if self.may_pass else scores

    def _appraise(self, index: int, paths: Sequence[Path]) -> Appraisal:
        mind, encounter, settings = self._mind, self._encounter, self._mind.settings
        initial = _INITIAL_VALUE * mind.options.reward_scale if mind.learning else 0.0
        later = mind.options.later.get(self.state, initial) * encounter.patience
        choices = assess(mind, encounter, paths, later)
        best = max(choices, key=lambda choice: choice.expected)
        is_open = any(map(_is_open, paths))
        # What is gained counts towards keeping one's word. What is lost is lost either way.
        credit = max(encounter.reward, 0.0) if settings.desirability == "whole" else 0.0
        # Stopping takes a message too, so one that closes the encounter is no worse for its cost.
        first, *others = paths[0].moves
        allowance = 0.0 if others or paths[0].chains else mind.cost(first)
        untried = is_open and not self._entries[index]
        desirable = credit + allowance + best.expected >= -_ROUNDING or untried or mind.blind
        return Appraisal(choices, best, desirable, is_open)


def _is_open(path: Path) -> bool:
    later = (each for sequel in path.sequels for each in sequel.paths)
    return path.status == "open" or any(map(_is_open, later))


def _candidate(choice: Choice) -> Candidate:
    bindings = {name: shown(value) for name, value in choice.enactments[0].path.bindings}
    predictions = sorted(_predictions(choice), key=lambda prediction: -prediction.probability)
    return Candidate(bindings, choice.expected, predictions)


def _predictions(choice: Choice) -> Iterator[Prediction]:
    """The peer's steps on each path, and each next frame that it might start."""
    for each in choice.enactments:
        steps = [shown(move.text) for move in each.path.moves if not move.own]
        if steps:
            yield Prediction(steps, each.share)
        sequels = reversed(each.path.sequels)
        replies = {one.start: one for one in sequels if not one.paths[0].moves[0].own}
        for frame, _, paths in reversed(replies.values()):
            step = f"{frame}, such as {shown(paths[0].moves[0].text)}"
            yield Prediction([*steps, step], each.share / len(replies))


def _moves(choices: list[Choice], stop: str) -> list[PossibleMove]:
    """Each first step, under its best frame. The peer is taken to go on with that one."""
    moves: dict[str, PossibleMove] = {}
    for choice in sorted(choices, key=lambda each: -each.expected):
        first = choice.enactments[0].path.moves[0]
        if first.own and first.text not in moves:
            chances: dict[str, float] = {}
            for each in choice.enactments:
                starts = [one.paths[0].moves[0] for one in each.path.sequels]
                heard = [move for move in each.path.moves if not move.own][:1]
                replies = heard or [move for move in starts if not move.own]
                for move in replies:
                    chances[move.text] = chances.get(move.text, 0.0) + each.share / len(replies)
            listed = [PossibleReply(shown(text), chance) for text, chance in chances.items()]
            listed += [PossibleReply(stop, max(0.0, 1 - sum(chances.values())))] if listed else []
            moves[first.text] = PossibleMove(shown(first.text), choice.expected, 0.0, listed)
    return list(moves.values())
