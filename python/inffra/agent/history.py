"""Steps that were taken some other time: a prefix to explain, or a log to learn from."""

from collections.abc import Iterable, Sequence

from inffra.agent.events import Events
from inffra.agent.policy import Decision
from inffra.agent.state import EncounterState
from inffra.errors import MessageError
from inffra.reasoner import Step, Term


def decision_after(
    events: Events, peer: str, prefix: Sequence[Step], goal: Term | None
) -> Decision:
    """The decision that would follow `prefix`, in the present knowledge. Nothing is learned."""
    encounter = events.new(peer, False) if prefix else events.about_to_open(peer, goal, False)
    for number, step in enumerate(prefix, 1):
        if step.performative == "stop":
            raise MessageError(f"the encounter is over at step {number} of the prefix, {step}")
        if not events.take(encounter, step, "past"):
            raise MessageError(
                f"step {number} of the prefix, {step}, fits no frame "
                f"between {encounter.name} and {peer}"
            )
    return events.policy.consider(encounter)


def learn_from(events: Events, conversations: Iterable[Sequence[Step]]) -> int:
    """Learn from each conversation as far as it fits the frames. Return how many did not."""
    misfits = 0
    for steps in conversations:
        names = (name for step in steps for name in (step.sender, step.receiver))
        parties = [name for name in dict.fromkeys(names) if name is not None][:2]
        if len(parties) < 2:
            misfits += bool(steps)
            continue
        # The agent learns about each party other than itself, but stores the cases once.
        views = [pair for pair in (parties, parties[::-1]) if pair[1] != events.mind.name]
        encounters = [events.new(peer, True, name) for name, peer in views]
        encounters[-1].stores = len(views) == 1
        fits = [_replay(events, encounter, steps) for encounter in encounters]
        misfits += not all(fits)
    return misfits


def _replay(events: Events, encounter: EncounterState, steps: Sequence[Step]) -> bool:
    for step in steps:
        if encounter.over:
            return step.performative == "stop"
        if step.performative == "stop" or not events.take(encounter, step, "past"):
            if step.sender == encounter.peer:
                events.policy.unanswered(encounter)
            events.end(encounter)
            return step.performative == "stop"
    if not encounter.over:
        events.policy.unanswered(encounter)
        events.end(encounter)
    return True
