"""Keeping one's word. A step binds the agent to bear the losses that it could foresee then."""

from inffra.agent.state import EncounterState
from inffra.agent.tree import Node


def pledges(node: Node, replies: str = "") -> dict[str, float]:
    """For each run of replies to `node` after which the agent must move, its worst loss there."""
    found: dict[str, float] = {}
    if node.own:
        found[replies] = min(map(worst_loss, node.own))
    for child in _foreseeable(node):
        for run, loss in pledges(child, f"{replies} {child.move.performative}").items():
            found[run] = max(loss, found.get(run, 0.0))
    return found


def pledge_at(node: Node, encounter: EncounterState) -> float | None:
    """The loss that the agent foresaw for `node` at its last step before it, if it foresaw any."""
    run = ""
    while node.parent and not node.move.own:
        run, node = f" {node.move.performative}{run}", node.parent
    return pledges(node).get(run) if node.parent else encounter.pledges.get(encounter.replies + run)


def is_bound(node: Node, pledge: float | None) -> bool:
    """Whether some move at `node` risks no more than the agent had foreseen."""
    return pledge is not None and min(map(worst_loss, node.own)) <= pledge * (1 + 1e-9)


def worst_loss(node: Node) -> float:
    """The most that the steps from `node` on can cost, as far as that can be computed."""
    own = min(map(worst_loss, node.own), default=0.0) if not node.move.complete else 0.0
    return max(-node.utility, 0.0) + max([own, *map(worst_loss, _foreseeable(node))])


def _foreseeable(node: Node) -> list[Node]:
    """What the peer may choose is not known in advance, so it counts only as an open value."""
    replies = node.replies.values()
    return [each for reply in replies for each in ([reply.open] if reply.open else reply.nodes)]
