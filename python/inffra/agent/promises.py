"""Keeping one's word. A step binds the agent to bear the losses that it could foresee then."""

from collections.abc import Mapping

from inffra.agent.tree import Node


def pledges(node: Node) -> dict[str, float]:
    """For the slot of each step that the agent may owe next after `node`, its worst loss."""
    owed = [(move.move.slot, worst_loss(move)) for move in sorted(node.own, key=worst_loss)[:1]]
    for reply in _foreseeable(node):
        owed += pledges(reply).items()
    return dict(sorted(owed))


def is_bound(node: Node, earlier: Mapping[str, float]) -> bool:
    """Whether some move at `node` risks no more than the agent had foreseen at its last step.

    `earlier` has the pledges of the last step that it has really taken.
    """
    last = node.last_own()
    owed = pledges(last) if last.parent else earlier
    return any(worst_loss(each) <= owed.get(each.move.slot, -1) * (1 + 1e-9) for each in node.own)


def worst_loss(node: Node) -> float:
    """The most that the steps from `node` on can cost, as far as that can be computed."""
    own = min(map(worst_loss, node.own), default=0.0) if not node.move.complete else 0.0
    return max(-node.utility, 0.0) + max([own, *map(worst_loss, _foreseeable(node))])


def _foreseeable(node: Node) -> list[Node]:
    """What the peer may choose is not known in advance, so it counts only as an open value."""
    replies = node.replies.values()
    return [each for reply in replies for each in ([reply.open] if reply.open else reply.nodes)]
