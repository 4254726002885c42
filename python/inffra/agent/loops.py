"""What it is worth to come to a situation in a loop, learned by SMDP Q-learning."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from inffra.agent.mind import Mind, Record
from inffra.agent.state import EncounterState, Return
from inffra.agent.trail import Trail
from inffra.agent.tree import Node, Value
from inffra.learning.examples import PREVIOUS, Attributes


def loop_return(context: Attributes, slot: str, situation: str, trail: Trail) -> Return:
    """A step in `slot` has led to `situation`. Its value goes by the agent's own last step."""
    return Return(_question(slot, situation), {**_lasting(context), **trail.afterstate})


def loop_span(mind: Mind, encounter: EncounterState, record: Record) -> float:
    return max(mind.span(record), mind.reasoner.largest_utility(encounter.view("")))


def loop_values(
    mind: Mind,
    encounter: EncounterState,
    context: Attributes,
    record: Record,
    cuts: Sequence[Node],
    optimism: float,
) -> dict[Node, Value]:
    """The worth of what follows each node at which the tree is cut."""
    groups = defaultdict(list)
    for node in cuts:
        groups[_question(node.move.slot, node.move.cut)].append(node)
    values: dict[Node, Value] = {}
    patience, lasting = encounter.patience, _lasting(context)
    for question, nodes in groups.items():
        rows = [{**lasting, **node.last_own().trail.afterstate} for node in nodes]
        span = loop_span(mind, encounter, record)
        means, bonuses = mind.values.predict(question, rows, span, span / 2)
        pair = (
            np.minimum(each, patience * each).tolist()
            for each in (means, means + optimism * bonuses)
        )
        values.update(zip(nodes, map(Value, *pair), strict=True))
    return values


def teach_returns(mind: Mind, encounter: EncounterState, value: Value, span: float) -> None:
    """The target is the reward since a `then`, plus the discounted `value` of where it has led."""
    best = value.mean + mind.settings.passed_back * (value.upper - value.mean)
    # In a loop, optimism would feed on itself.
    stakes = mind.records.get(encounter.peer).stakes
    best = min(best, span + min(max(-encounter.utility, 0.0), stakes))
    for each in encounter.returns:
        mind.values.learn(each.question, each.attributes, each.reward + each.discount * best, span)
    encounter.returns.clear()


def _question(slot: str, situation: str) -> str:
    return f"value of {situation} after {slot}"


def _lasting(context: Attributes) -> Attributes:
    return {name: value for name, value in context.items() if not name.startswith(PREVIOUS)}
