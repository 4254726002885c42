"""Teaching the default learner what a memory of format 1 had learned.

Prolog turns the old counts and cases into episodes (io/migration.pl). They give the peers' replies.
The old Q-values give what loops are worth, and whatever `reward()` had added to the utilities.
"""

from collections.abc import Iterator, Sequence
from typing import Any

from inffra.agent import endings
from inffra.agent.events import Events
from inffra.agent.history import recall
from inffra.agent.learner import Learner
from inffra.agent.loops import loop_return
from inffra.agent.mind import Mind
from inffra.agent.state import EncounterState
from inffra.agent.trail import Trail
from inffra.agent.tree import Node, reply_question
from inffra.learning.examples import Attributes
from inffra.reasoner import Step

_CONFIDENCE = 3
"""The old agent had done its exploring, so each observation counts this many times."""


def migrate(mind: Mind, episodes: Sequence[Sequence[Any]]) -> None:
    learner = Learner(mind)
    events = Events(mind, learner)
    choices: dict[tuple[str, str], EncounterState] = {}
    for peer in dict.fromkeys(episode[0] for episode in episodes):
        mind.records.meet(peer)
    for peer, start, steps, count, replies in episodes:
        encounter = events.new(peer, learning=False)
        encounter.stage = encounter.stage._replace(position=start)
        if start.startswith("opening") and Step.written(steps[0]).sender == mind.name:
            _note_choice(mind, events.about_to_open(peer, None, False), choices)
        fits = all(_take(events, encounter, step, replies, count, choices) for step in steps)
        if fits and replies:
            row = encounter.trail.row(encounter.context)
            shares: dict[str, float] = {}
            for performative, share in replies:
                shares[performative] = shares.get(performative, 0.0) + share
            mind.answers.teach(reply_question(encounter.trail), row, shares, _CONFIDENCE * count)
    corrections = [
        each
        for (_, state), at in choices.items()
        for each in _corrections(mind, learner, state, at)
    ]
    if mind.blind or any(amount for _, amount in corrections):
        for ending, amount in corrections:
            endings.teach_correction(mind, ending, amount, 4 * _CONFIDENCE)
    mind.records.time += bool(episodes)


def _take(
    events: Events,
    encounter: EncounterState,
    text: str,
    replies: Sequence[Any],
    count: float,
    choices: dict[tuple[str, str], EncounterState],
) -> bool:
    """Replay a step. One of a stored case teaches the values that the peer chose."""
    if not recall(events, encounter, Step.written(text), 0 if replies else count):
        return False
    mind, stage = events.mind, encounter.stage
    if stage.own_turn and not replies:
        entries = _note_choice(mind, encounter.copy(), choices)
        if stage.situation and entries:
            _teach_loop(mind, encounter, encounter.trail, stage.situation, max(entries))
    return True


def _teach_loop(
    mind: Mind, encounter: EncounterState, trail: Trail, situation: str, value: float | None
) -> None:
    """Without a `value`, the present estimate is confirmed."""
    entry = loop_return(encounter.context, trail.slot, situation, trail)
    question, row = entry.question, entry.attributes
    if value is None:
        value = float(mind.values.predict(question, [row], 0.0)[0][0])
    mind.values.learn(question, row, value, mind.options.reward_scale, 4 * _CONFIDENCE)


def _note_choice(
    mind: Mind, encounter: EncounterState, choices: dict[tuple[str, str], EncounterState]
) -> list[float]:
    """The old Q-values where `encounter` stands."""
    state = mind.reasoner.state(encounter.view("")._replace(position=encounter.stage.position))
    entries = mind.options.q.get(state, {})
    if entries:
        choices.setdefault((encounter.peer, state), encounter)
    return [entry.value for entry in entries.values()]


def _corrections(
    mind: Mind, learner: Learner, state: str, encounter: EncounterState
) -> Iterator[tuple[Attributes, float]]:
    """For each way to end, how far the old Q of its frame is from what the utilities explain."""
    valuation = learner.consider(encounter).valuation
    best_mean = max((node.mean for node in valuation.root.own), default=0.0)
    for node in valuation.root.own:
        if node.replies and node.mean < best_mean < node.upper:
            _confirm_replies(mind, encounter, node)
        for frame in node.move.frames:
            entry, amount = mind.options.entry(state, frame), 0.0
            if entry and mind.blind:
                amount = entry.value
            elif entry and entry.visits > 1:
                best = max(each.mean for each in valuation.root.own if frame in each.move.frames)
                gap = entry.value - best
                amount = gap if abs(gap) > max(mind.options.reward_scale, abs(best)) / 2 else 0.0
            for leaf in node, *node.descendants():
                if leaf.move.cut:  # The old agent took what it had not tried to be no better.
                    _teach_loop(mind, encounter, leaf.trail, leaf.move.cut, None)
                if leaf.move.complete and frame in leaf.move.frames:
                    ending = endings.Ending(leaf.trail, leaf.earned, leaf.trail.slot)
                    yield ending.attributes(encounter.context), amount


def _confirm_replies(mind: Mind, encounter: EncounterState, node: Node) -> None:
    """The old agent had no wish to try this move, so the present forecast is taken as sure."""
    chances = {said: sum(each.chance for each in node.replies[said].nodes) for said in node.replies}
    row = node.trail.row(encounter.context)
    shares = {**chances, "stop": node.silence}
    mind.answers.teach(reply_question(node.trail), row, shares, 4 * _CONFIDENCE)
