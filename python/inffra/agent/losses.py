"""Known losses. Only `reward()` or the next encounter could repay one, so it is seldom tried."""

import math
from collections import defaultdict
from collections.abc import Iterable

from inffra.agent.mind import Mind, Record, Trials
from inffra.agent.promises import worst_loss
from inffra.agent.state import EncounterState
from inffra.agent.tree import Node
from inffra.learning.constants import PROMISING_TRIALS, TRIALS


def affordable(mind: Mind, record: Record, nodes: Iterable[Node]) -> float:
    """The most that a known loss may cost: what a good encounter has brought.

    An agent that knows no way to gain may spend a tenth of the largest cost among `nodes`.
    """
    if mind.blind:
        return math.inf
    return record.best if record.gain else max(-node.utility for node in nodes) / 10


def is_known_loss(mind: Mind, node: Node) -> bool:
    """No path from `node` gains anything by its utilities."""
    below = (node, *node.descendants())
    if any(each.move.cut or mind.is_unknown(each.move) for each in below):
        return False
    before = node.earned - node.utility
    return all(each.earned <= before for each in below if each.move.complete)


def due_for_trial(mind: Mind, record: Record, root: Node, most: float) -> dict[Node, str]:
    """The two best moves of each slot, if they cost something and have not had their few tries.

    Each comes with the name under which its tries are counted. An agent that knows a way to gain is
    in no hurry, and tries them only with a peer that keeps coming.
    """
    allowed = min(TRIALS, record.meetings // 8) if record.gain else 2

    def is_due(trials: Trials) -> bool:
        return trials.times < (PROMISING_TRIALS if trials.surplus > 0 else allowed)

    by_slot = defaultdict(list)
    for node in root.own if allowed and not mind.blind else ():
        by_slot[node.move.slot].append(node)
    return {
        node: name
        for slot, nodes in by_slot.items()
        for rank, node in enumerate(sorted(nodes, key=lambda node: -node.mean)[:2])
        if is_due(mind.records.trials.get(name := f"{slot} {rank}", Trials()))
        and (not record.gain or _costs(mind, node))
        and worst_loss(node) <= most
    }


def count_trial(mind: Mind, encounter: EncounterState) -> None:
    """The encounter is over. Credit any move that was on trial in it, or in the one before."""
    record, trials = mind.records.get(encounter.peer), mind.records.trials
    surplus = encounter.utility - record.usual
    for name, tried in (record.trial, 0), (encounter.trial, 1):
        if name:
            times, total = trials.get(name, Trials())
            trials[name] = Trials(times + tried, total + surplus * bool(record.gain))
    record.trial = encounter.trial
    record.usual += surplus / min(max(record.meetings, 1), 20)


def _costs(mind: Mind, node: Node) -> bool:
    below = (node, *node.descendants())
    return any(each.move.own and each.utility + mind.cost(each.move) < 0 for each in below)
