"""What a peer's last step is worth where its values are too many to list, as with a crop's yield.

That is a regression on its utility. Where the agent has laid something out, it is on the utility
for each unit of that, so that a small try says something of a large one.
"""

from collections import defaultdict
from collections.abc import Iterable

from inffra.agent.mind import Mind
from inffra.agent.tree import Node, Reply, values_question
from inffra.learning.examples import PEER, Attributes

_SPAN_OF_A_RATIO = 2.0


def teach_yield(mind: Mind, question: str, row: Attributes, utility: float, earned: float) -> None:
    """The values that the peer chose were worth `utility`, after `earned` in the steps before."""
    question, unit, span = _terms(mind, question, row, earned)
    if utility or question in mind.amounts.regressions:
        mind.amounts.learn(question, row, utility / unit, span)


def estimate_yields(mind: Mind, nodes: Iterable[Node], context: Attributes) -> None:
    """Give such replies an estimate, in place of a list of recalled values."""
    groups: dict[str, list[tuple[Node, Reply]]] = defaultdict(list)
    for node in nodes:
        for performative, reply in node.replies.items():
            if _is_open_end(mind, reply):
                groups[values_question(node.trail, performative)].append((node, reply))
    for question, places in groups.items():
        outlays = {min(node.earned, 0.0) for node, _ in places}
        if len(outlays) > 1 or mind.answers.has_many(question):
            for lays_out in {bool(outlay) for outlay in outlays}:
                alike = [place for place in places if (place[0].earned < 0) == lays_out]
                _estimate(mind, question, alike, context)


def _estimate(
    mind: Mind, question: str, places: list[tuple[Node, Reply]], context: Attributes
) -> None:
    question, _, span = _terms(mind, question, context, places[0][0].earned)
    if question in mind.amounts.regressions:
        rows = [node.trail.row(context) for node, _ in places]
        means, bonuses = (each.tolist() for each in mind.amounts.predict(question, rows, span))
        for (node, reply), mean, bonus in zip(places, means, bonuses, strict=True):
            unit = -node.earned if node.earned < 0 else 1.0
            (last,), reply.open = reply.nodes, None
            last.utility, last.bonus = unit * mean, unit * bonus
            last.earned = node.earned + last.utility


def _is_open_end(mind: Mind, reply: Reply) -> bool:
    move = reply.nodes[0].move
    alone = len(reply.nodes) == 1 and move.kind == "unknown" and mind.is_unknown(move)
    return alone and not (move.children or move.cut)


def _terms(mind: Mind, question: str, row: Attributes, earned: float) -> tuple[str, float, float]:
    """The question about the utility, its unit, and how widely it might range."""
    if earned < 0:
        return f"utility for each unit laid out, of the {question}", -earned, _SPAN_OF_A_RATIO
    return f"utility of the {question}", 1.0, mind.span(mind.records.get(str(row[PEER])))
