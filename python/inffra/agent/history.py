"""Steps that were taken some other time: a prefix to explain, or a log to learn from."""

from collections.abc import Iterable, Sequence

from inffra.agent.decision import Decision
from inffra.agent.framing import Framing
from inffra.agent.mind import Mind
from inffra.errors import MessageError
from inffra.reasoner import Step, Term


def decision_after(mind: Mind, peer: str, prefix: Sequence[Step], goal: Term | None) -> Decision:
    """The decision that would follow `prefix`, in the present knowledge. Nothing is learned."""
    framing = Framing(mind, peer, learning=False)
    framing.view.thorough = True
    if not prefix:
        framing.begin(goal)
    for number, step in enumerate(prefix, 1):
        if step.performative == "stop":
            raise MessageError(f"the encounter is over at step {number} of the prefix, {step}")
        if not framing.hear(step, "past"):
            raise MessageError(
                f"step {number} of the prefix, {step}, fits no frame between {mind.name} and {peer}"
            )
    return framing.decide(fresh=False)


def learn_from(mind: Mind, conversations: Iterable[Sequence[Step]]) -> int:
    """Learn from each conversation as far as it fits the frames. Return how many did not."""
    misfits = 0
    for steps in conversations:
        names = (name for step in steps for name in (step.sender, step.receiver))
        parties = [name for name in dict.fromkeys(names) if name is not None][:2]
        if len(parties) < 2:
            misfits += bool(steps)
            continue
        # The agent learns about each party other than itself, but stores the cases once.
        views = [(one, other) for one, other in (parties, parties[::-1]) if other != mind.name]
        fits = [
            _replay(Framing(mind, peer, learning=True, name=name, stores=index == 0), steps)
            for index, (name, peer) in enumerate(views)
        ]
        misfits += not all(fits)
    return misfits


def _replay(framing: Framing, steps: Sequence[Step]) -> bool:
    for step in steps:
        if framing.over:
            return step.performative == "stop"
        if step.performative == "stop" or not framing.hear(step, "past"):
            if step.sender == framing.view.peer:
                framing.peer_left()
            framing.end()
            return step.performative == "stop"
    if not framing.over:
        framing.peer_left()
        framing.end()
    return True
