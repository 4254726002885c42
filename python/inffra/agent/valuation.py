"""The value of each move in a tree: its utility, plus the worth of what follows it.

| What follows | Its worth |
| A peer's turn | The mean over one distribution of all its replies, silence included |
| The agent's own turn | Its best move |
| A loop | A learned value |
| The end | What reward() is learned to add, and what the last move does to the next encounter |

Each value is a pair: the mean, and an upper bound that adds `exploration` standard deviations of
every estimate. The agent explores by choosing the highest bound.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from inffra.agent import losses
from inffra.agent.endings import Ending, ending_values, endings_matter, has_hidden_rewards
from inffra.agent.loops import loop_values
from inffra.agent.mind import Mind
from inffra.agent.promises import is_bound
from inffra.agent.state import EncounterState
from inffra.agent.tree import Node, Reply, Value, reply_question, score
from inffra.learning.examples import MEETING, Attributes
from inffra.learning.peer_models import Forecast

_NOTHING = Value(0.0, 0.0)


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
        if not wait:
            root.replies = {}
        known = mind.records.get(encounter.peer)
        leaves = [node for node in nodes[1:] if not (node.own or node.replies)]
        self.record = record = replace(
            known,
            stakes=max([known.stakes, *(abs(node.utility) for node in nodes)]),
            gain=max([known.gain, *(node.earned for node in leaves)]),
        )
        self._affordable = losses.affordable(mind, record, nodes)
        self._forecasts = self._ask_peer_model(context, nodes)
        cuts = [node for node in leaves if node.move.cut]
        self._loops = loop_values(mind, encounter, context, record, cuts, optimism) if cuts else {}
        self._endings = self._ending_values(context, nodes) if endings_matter(mind) else {}
        self.waiting: Value | None = None
        """The worth of waiting for the peer, where that is an option."""
        self.leaving: Value | None = None
        """That of passing or stopping, unless the agent is bound to go on."""
        self.value = self._future(root)
        self.trials = losses.due_for_trial(mind, record, root, self._affordable) if optimism else {}
        for node in self.trials:
            node.upper = max(node.upper, node.mean + self._affordable)

    def _ask_peer_model(self, context: Attributes, nodes: list[Node]) -> dict[Node, Forecast]:
        groups = defaultdict(list)
        for node in nodes:
            if node.replies:
                groups[reply_question(node.trail)].append(node)
        forecasts: dict[Node, Forecast] = {}
        for question, group in groups.items():
            rows = [node.trail.row(context) for node in group]
            forecasts.update(zip(group, self._mind.peer_model.predict(question, rows), strict=True))
        return forecasts

    def _ending_values(self, context: Attributes, nodes: list[Node]) -> dict[Node, Value]:
        endings = {
            node: Ending(
                node.trail, node.earned, node.trail.slot if self._may_end(node) else "stop"
            )
            for node in nodes
            if node.trail.length and (node.replies or self._may_end(node))
        }
        listed = list(endings.values())
        values = ending_values(self._mind, context, self.record, listed, self._optimism)
        return dict(zip(endings, values, strict=True))

    def _may_end(self, node: Node) -> bool:
        return node.move.complete if node.parent else self._encounter.may_pass

    def _fold(self, node: Node) -> Node:
        hoped = node.utility + self._optimism * node.bonus
        if not (node.own or node.replies or node.move.cut or self._endings):
            node.mean, node.upper = node.utility, hoped
            return node
        future, gamma = self._future(node), self._mind.settings.gamma
        # Only a net gain is discounted, or a dear loan would look cheap, and a thin margin a loss.
        outlay = max(self.root.earned - node.earned, 0.0)
        node.mean = node.utility + future.mean - (1 - gamma) * max(future.mean - outlay, 0.0)
        node.upper = hoped + future.upper - (1 - gamma) * max(future.upper - outlay, 0.0)
        most = node.mean + self._affordable
        if node.move.own and node.upper > most and losses.is_known_loss(self._mind, node):
            node.upper = most
        return node

    def _future(self, node: Node) -> Value:
        if node.move.cut:
            return self._loops[node]
        ending = self._endings.get(node, _NOTHING)
        if not (node.own or node.replies or node is self.root):
            return ending
        best = chosen = None
        if node.own:
            chosen = max(map(self._fold, node.own), key=score)
            best = Value(chosen.mean, chosen.upper)
        waiting = leaving = None
        if node.replies:
            # After a silence the agent may still move, but only later.
            gamma = self._mind.settings.gamma
            later = best and Value(gamma * best.mean, gamma * best.upper)
            waiting = self._peers_turn(node, max(ending, later or ending, key=score))
        elif self._may_end(node):
            leaving = ending
        else:
            leaving = self._stopping(node, chosen)
        if node is self.root:
            self.waiting, self.leaving = waiting, leaving
        return max(filter(None, (best, waiting, leaving)), key=score)

    def _stopping(self, node: Node, best: Node | None) -> Value | None:
        """Once it has gone on, the agent never counts on keeping what it has gained by stopping."""
        settings = self._mind.settings
        keeps_word = settings.desirability == "whole" and bool(node.trail.afterstate)
        value = -settings.message_cost - (max(node.earned, 0.0) if keeps_word else 0.0)
        tempted = best and keeps_word and score(best) < value
        if best and tempted and (self._is_free(best) or is_bound(node, self._encounter.pledges)):
            return None
        return Value(value, value)

    def _is_free(self, move: Node) -> bool:
        """A move for now that can lead to no cost. Only the noise of an estimate is against it."""
        known = move.parent is self.root and not has_hidden_rewards(self._mind)
        return known and all(each.utility >= 0 for each in (move, *move.descendants()))

    def _peers_turn(self, node: Node, silence: Value) -> Value:
        chances, deviation = self._forecasts[node]
        spare = max(1 - sum(chances.values()), 1e-9)
        weights = [chances.get(name, 0.0) + spare / len(node.replies) for name in node.replies]
        total = sum(weights) + chances.get("stop", 0.0) + spare / 10
        weights = [weight / total for weight in weights]
        node.silence = 1 - sum(weights)
        values = list(map(self._reply, node.replies.values(), weights))
        return self._mixture([*values, silence], [*weights, node.silence], deviation, len(values))

    def _reply(self, reply: Reply, chance: float) -> Value | Node:
        if len(reply.nodes) == 1 and not reply.open:
            reply.nodes[0].chance = chance
            return self._fold(reply.nodes[0])
        values: list[Value | Node] = list(map(self._fold, reply.nodes))
        for node, share in zip(reply.nodes, reply.shares, strict=True):
            node.chance = chance * share
        if unknown := reply.open:
            # A value that it has never seen may be as good as the best, and then some.
            index = reply.nodes.index(unknown)
            hidden = (each.move for each in (unknown, *unknown.descendants()))
            seen = [value.upper for value, share in zip(values, reply.shares, strict=True) if share]
            upper = sum(value.upper * p for value, p in zip(values, reply.shares, strict=True))
            if unknown.move.kind == "unknown" and any(map(self._mind.is_unknown, hidden)):
                upper = max(max(seen), upper + self._mind.span(self.record))
            value = Value(values[index].mean, upper)
            if len(values) == 1:
                shift = min(1.0, self._bonus(reply.deviation))
                return Value(value.mean, values[0].upper + shift * (upper - values[0].upper))
            values[index] = value
        return self._mixture(values, reply.shares, reply.deviation, len(values))

    def _bonus(self, deviation: float) -> float:
        return self._optimism * self._mind.settings.bonus(deviation, self._meetings)

    def _mixture(
        self, values: list[Value | Node], chances: Sequence[float], deviation: float, hopeful: int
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
