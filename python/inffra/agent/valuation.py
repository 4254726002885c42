"""The value of each move in a tree: its utility, plus the worth of what follows it.

| What follows | Its worth |
| A peer's turn | The mean over one distribution of all its replies, silence included |
| The agent's own turn | Its best move |
| A loop | A learned value |
| The end | What reward() is learned to add, and what the last move does to the next encounter |

Each value is a pair: the mean, and an upper bound that adds `exploration` standard deviations of
every estimate. Choosing by that bound is the one rule of exploration.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple, TypeVar

import numpy as np

from inffra.agent.endings import Ending, ending_values, endings_matter
from inffra.agent.mind import Mind, Record
from inffra.agent.promises import is_bound, pledges
from inffra.agent.state import EncounterState
from inffra.agent.trail import Trail
from inffra.agent.tree import Node, Reply, reply_question
from inffra.learning.examples import LAST_MOVE, MEETING, Attributes
from inffra.learning.peer_models import Forecast

Item = TypeVar("Item")


class Value(NamedTuple):
    mean: float
    upper: float

    @property
    def score(self) -> float:
        """What the agent chooses by. The mean breaks ties."""
        return self.upper + 1e-6 * self.mean


def loop_question(slot: str, situation: str) -> str:
    return f"value of {situation} after {slot}"


def loop_attributes(context: Attributes, trail: Trail) -> Attributes:
    lasting = {name: value for name, value in context.items() if not name.startswith(LAST_MOVE)}
    return {**lasting, **trail.afterstate}


class Valuation:
    """Asks the models about a whole tree at once, and then folds it from the leaves."""

    def __init__(
        self,
        mind: Mind,
        encounter: EncounterState,
        context: Attributes,
        nodes: list[Node],
        optimism: float,
        wait: bool,
    ) -> None:
        self._mind, self._encounter, self._optimism = mind, encounter, optimism
        self._meetings = float(context[MEETING])
        self.root = root = nodes[0]
        self._earned = {root: encounter.utility}
        for node in nodes[1:]:
            self._earned[node] = self._earned[node.parent or root] + node.utility
        known = mind.records.get(encounter.peer)
        leaves = [node for node in nodes[1:] if not (node.own or node.replies)]
        self.record = Record(
            stakes=max([known.stakes, *(abs(node.utility) for node in nodes)]),
            gain=max([known.gain, *(self._earned[node] for node in leaves)]),
            last_move=known.last_move,
        )
        self._span = mind.span(self.record)
        # A known loss is never tried if it costs more than a good encounter brings.
        self._affordable = math.inf if mind.blind else self.record.gain or self.record.stakes / 10
        if not wait:
            root.replies = {}
        self._forecasts: dict[Node, Forecast] = {}
        asked = (node for node in nodes if node.replies)
        for question, group in _grouped(asked, lambda node: reply_question(node.trail)).items():
            rows = [{**context, **node.trail.attributes} for node in group]
            self._forecasts.update(zip(group, mind.peer_model.predict(question, rows), strict=True))
        self._loops = self._loop_values(context, [node for node in leaves if node.move.cut])
        self._endings = self._ending_values(context, nodes)
        self.waiting: Value | None = None
        """The worth of waiting for the peer, where that is an option."""
        self.leaving: Value | None = None
        """That of passing or stopping, unless the agent is bound to go on."""
        self.value = self._future(root)

    def _loop_values(self, context: Attributes, cuts: list[Node]) -> dict[Node, Value]:
        mind, patience = self._mind, self._encounter.patience
        values: dict[Node, Value] = {}
        if cuts or self._encounter.returns:
            self._span = max(self._span, mind.reasoner.largest_utility(self._encounter.view("")))
        for question, group in _grouped(
            cuts, lambda n: loop_question(n.move.slot, n.move.cut)
        ).items():
            rows = [loop_attributes(context, node.last_own().trail) for node in group]
            means, deviations = mind.values.predict(question, rows, self._span, self._span / 2)
            uppers = means + self._optimism * deviations
            means, uppers = (np.minimum(each, patience * each) for each in (means, uppers))
            values.update(zip(group, map(Value, means.tolist(), uppers.tolist()), strict=True))
        self.loop_span = self._span
        self._span = mind.span(self.record)
        return values

    def _ending_values(self, context: Attributes, nodes: list[Node]) -> dict[Node, Value]:
        if not endings_matter(self._mind, self.record):
            return {}
        ends = [
            node for node in nodes if node.trail.length and (node.replies or self._may_end(node))
        ]
        endings = [
            Ending(
                each.trail, self._earned[each], each.trail.slot if self._may_end(each) else "stop"
            )
            for each in ends
        ]
        if not ends:
            return {}
        means, uppers = ending_values(self._mind, context, self.record, endings, self._optimism)
        return dict(zip(ends, map(Value, means.tolist(), uppers.tolist()), strict=True))

    def _may_end(self, node: Node) -> bool:
        return node.move.complete if node.parent else self._encounter.may_pass

    def _fold(self, node: Node) -> Value:
        if node.own or node.replies or node.move.cut or self._endings:
            future, gamma = self._future(node), self._mind.settings.gamma
            node.mean = node.utility + gamma * future.mean
            node.upper = node.utility + gamma * future.upper
            if node.move.own and node.upper > node.mean + self._affordable and self._loses(node):
                node.upper = node.mean + self._affordable
        else:
            node.mean = node.upper = node.utility
        return Value(node.mean, node.upper)

    def _loses(self, node: Node) -> bool:
        """A known loss: no path from `node` gains anything by its utilities."""
        below = (node, *node.descendants())
        if any(each.move.cut or self._mind.is_unknown(each.move) for each in below):
            return False
        before = self._earned[node] - node.utility
        return all(self._earned[each] <= before for each in below if self._may_end(each))

    def _future(self, node: Node) -> Value:
        if node.move.cut:
            return self._loops[node]
        ending = self._endings.get(node, _NOTHING)
        if not (node.own or node.replies or node is self.root):
            return ending
        best = max(map(self._fold, node.own), key=_score, default=None)
        waiting = leaving = None
        if node.replies:
            # After a silence the agent may still move, but only later.
            gamma = self._mind.settings.gamma
            later = best and Value(gamma * best.mean, gamma * best.upper)
            waiting = self._peers_turn(node, max(ending, later or ending, key=_score))
        elif self._may_end(node):
            leaving = ending
        else:
            leaving = self._stopping(node, best)
        if node is self.root:
            self.waiting, self.leaving = waiting, leaving
        return max(filter(None, (best, waiting, leaving)), key=_score)

    def _stopping(self, node: Node, best: Value | None) -> Value | None:
        """Once it has gone on, the agent never counts on keeping what it has gained by stopping."""
        settings = self._mind.settings
        keeps_word = settings.desirability == "whole" and bool(node.trail.afterstate)
        value = -settings.message_cost - (max(self._earned[node], 0.0) if keeps_word else 0.0)
        if best and keeps_word and best.score < value and is_bound(node, self._pledge(node)):
            return None
        return Value(value, value)

    def _pledge(self, node: Node) -> float | None:
        run = ""
        while node.parent and not node.move.own:
            run, node = f" {node.move.performative}{run}", node.parent
        if node.parent:
            return pledges(node).get(run)
        return self._encounter.pledges.get(self._encounter.replies + run)

    def _peers_turn(self, node: Node, silence: Value) -> Value:
        chances, deviation = self._forecasts[node]
        spare = max(1 - sum(chances.values()), 1e-9)
        weights = [chances.get(name, 0.0) + spare / len(node.replies) for name in node.replies]
        total = sum(weights) + chances.get("stop", 0.0) + spare / 10
        weights = [weight / total for weight in weights]
        node.silence = 1 - sum(weights)
        values = list(map(self._reply, node.replies.values(), weights))
        return self._mixture([*values, silence], [*weights, node.silence], deviation, len(values))

    def _reply(self, reply: Reply, chance: float) -> Value:
        if len(reply.nodes) == 1 and not reply.open:
            reply.nodes[0].chance = chance
            return self._fold(reply.nodes[0])
        values = list(map(self._fold, reply.nodes))
        for node, share in zip(reply.nodes, reply.shares, strict=True):
            node.chance = chance * share
        if unknown := reply.open:
            # A value that it has never seen may be as good as the best, and then some.
            index = reply.nodes.index(unknown)
            hidden = (each.move for each in (unknown, *unknown.descendants()))
            seen = [value.upper for value, share in zip(values, reply.shares, strict=True) if share]
            upper = sum(value.upper * p for value, p in zip(values, reply.shares, strict=True))
            if unknown.move.kind == "unknown" and any(map(self._mind.is_unknown, hidden)):
                upper = max(max(seen), upper + self._span)
            value = Value(values[index].mean, upper)
            if len(values) == 1:
                shift = min(1.0, self._bonus(reply.deviation))
                return Value(value.mean, values[0].upper + shift * (upper - values[0].upper))
            values[index] = value
        return self._mixture(values, reply.shares, reply.deviation, len(values))

    def _bonus(self, deviation: float) -> float:
        return self._optimism * self._mind.settings.bonus(deviation, self._meetings)

    def _mixture(
        self, values: list[Value], chances: list[float], deviation: float, hopeful: int
    ) -> Value:
        """Optimism moves some probability to the best of the first `hopeful` outcomes."""
        mean = upper = 0.0
        best, chance_of_best = values[0].upper, 0.0
        for index, (value, chance) in enumerate(zip(values, chances, strict=True)):
            mean += chance * value.mean
            upper += chance * value.upper
            if index < hopeful and value.upper >= best:
                best, chance_of_best = value.upper, chance
        if best > upper:
            shift = _wilson(chance_of_best, 2 * self._bonus(deviation)) - chance_of_best
            upper += (best - upper) * min(1.0, shift / max(1 - chance_of_best, 1e-9))
        return Value(mean, upper)


def _wilson(chance: float, z: float) -> float:
    """The upper end of Wilson's interval, for one observation and `z` standard deviations."""
    spread = z * (max(chance * (1 - chance), 0.0) + z * z / 4) ** 0.5
    return float((chance + z * z / 2 + spread) / (1 + z * z))


_NOTHING = Value(0.0, 0.0)


def _score(value: Value) -> float:
    return value.score


def _grouped(items: Iterable[Item], key: Callable[[Item], str]) -> dict[str, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
