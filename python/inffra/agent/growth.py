"""Growing the tree of one decision: Prolog's moves, the peer's likely values, and utilities."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

import numpy as np

from inffra.agent.mind import Mind
from inffra.agent.state import EncounterState
from inffra.agent.tree import Node, Reply, values_question
from inffra.agent.utility import path_values
from inffra.agent.yields import estimate_yields
from inffra.learning.examples import Attributes
from inffra.learning.peer_models import Forecast
from inffra.reasoner.moves import Move
from inffra.reasoner.reasoner import View


def grow(
    mind: Mind, encounter: EncounterState, view: View, top: Move, context: Attributes
) -> list[Node]:
    """The nodes of the tree below `top`, parents first, with the replies that the agent recalls."""
    nodes = [Node(top, None, encounter.trail, earned=encounter.utility)]
    grown = 0
    while grown < len(nodes):
        first = grown
        while grown < len(nodes):
            if children := nodes[grown].move.children:
                nodes += _attach(nodes[grown], children)
            grown += 1
        _set_utilities(mind, nodes[first:])
        if mind.peer_model is mind.answers:
            estimate_yields(mind, nodes[first:], context)
        for question, places in _choices(nodes[first:]).items():
            rows = [node.trail.row(context) for node, _ in places]
            nodes += _recall(mind, view, places, mind.peer_model.predict(question, rows))
    return nodes


def _choices(nodes: Iterable[Node]) -> dict[str, list[tuple[Node, str]]]:
    """For each question about values, where and with which performative the peer has a choice."""
    choices = defaultdict(list)
    for node in nodes:
        for performative, reply in node.replies.items():
            if reply.open or len(reply.nodes) > 1:
                choices[values_question(node.trail, performative)].append((node, performative))
    return choices


def _attach(parent: Node, moves: Iterable[Move]) -> list[Node]:
    nodes = [Node(move, parent) for move in moves]
    own = [node for node in nodes if node.move.own]
    if own:
        parent.own = own
        cleared: dict[str, Attributes] = {}
        for node in own:
            if node.move.children:
                node.known_trail = parent.trail.after(node.move, cleared)
    if len(own) < len(nodes):
        parent.replies = replies = dict(parent.replies)
        for node in nodes:
            if not node.move.own:
                if (reply := replies.get(node.move.performative)) is None:
                    reply = replies[node.move.performative] = Reply()
                reply.nodes.append(node)
                if node.move.kind in ("unknown", "any"):
                    reply.open = node
    return nodes


def _recall(
    mind: Mind, view: View, places: list[tuple[Node, str]], forecasts: Sequence[Forecast]
) -> list[Node]:
    """Share out each reply among its values, and add the likely ones that the tree lacks."""
    width = max(2, mind.settings.candidates // (8 * len(places)))
    chances, wanted = [], []
    for (node, performative), forecast in zip(places, forecasts, strict=True):
        reply = node.replies[performative]
        listed = {each.move.label for each in reply.nodes}
        others = {label: p for label, p in forecast.chances.items() if p and label not in listed}
        chances.append(_resampled(others, width) if reply.open and others else {})
        if labels := [
            each for each in chances[-1] if (performative, each) not in node.move.recalled
        ]:
            path = [each.move for each in node.path()]
            wanted += [(path, performative, label) for label in labels]
    if wanted:
        mind.reasoner.recall(view, wanted)
    added = []
    for (node, performative), forecast, recalled in zip(places, forecasts, chances, strict=True):
        reply = node.replies[performative]
        listed_nodes = [each for each in reply.nodes if each is not reply.open]
        spare = max(1 - sum(forecast.chances.values()), 1e-6) / max(len(listed_nodes), 1)
        shares = {each: forecast.chances.get(each.move.label, 0) + spare for each in listed_nodes}
        moves = {label: node.move.recalled[performative, label] for label in recalled}
        found = {move: recalled[label] for label, move in moves.items() if move}
        new = _attach(node, found)
        shares.update(zip(new, found.values(), strict=True))
        total = sum(shares.values())
        reply.shares = [shares.get(each, 0.0) / total if total else 1.0 for each in reply.nodes]
        reply.deviation = forecast.deviation
        added += new
    return added


def _resampled(chances: Mapping[str, float], width: int) -> Mapping[str, float]:
    """At most `width` labels that stand for all, by systematic resampling."""
    if len(chances) <= width:
        return chances
    labels = sorted(chances, key=lambda label: (label.find("."), len(label), label))
    bounds = np.cumsum([chances[label] for label in labels])
    picks = bounds.searchsorted((np.arange(width) + 0.5) / width * bounds[-1]).tolist()
    return {labels[pick]: picks.count(pick) * bounds[-1] / width for pick in picks}


def _set_utilities(mind: Mind, nodes: list[Node]) -> None:
    given: dict[Node, float] = {}
    if mind.utility:
        paths = [node.path()[1:] for node in nodes if not (node.own or node.replies)]
        values = path_values(mind.utility, [[node.move for node in path] for path in paths])
        given = dict(zip(chain(*paths), chain(*values), strict=True))
    for node in nodes:
        if node.parent:
            node.utility = given.get(node, node.move.utility or 0.0) - mind.cost(node.move)
            node.earned = node.parent.earned + node.utility
