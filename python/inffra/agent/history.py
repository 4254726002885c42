"""Steps that were taken some other time: a prefix to explain, a log or a case to learn from."""

from collections.abc import Iterable, Sequence

from inffra.agent.events import Events
from inffra.agent.policy import Decision
from inffra.agent.state import EncounterState
from inffra.agent.tree import values_question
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
        # The agent learns about each party other than itself, but stores the cases once.
        if not (views := _views(events.mind.name, steps)):
            misfits += bool(steps)
            continue
        encounters = [events.new(peer, True, name) for name, peer in views]
        encounters[-1].stores = len(views) == 1
        fits = [_replay(events, encounter, steps) for encounter in encounters]
        misfits += not all(fits)
    return misfits


def learn_from_cases(events: Events) -> None:
    """Take from case/4 which values peers choose. It says nothing of how often they go on."""
    mind = events.mind
    for start, steps, count in mind.reasoner.authored_cases(mind.settings.examples):
        for name, peer in _views(mind.name, steps):
            encounter = events.new(peer, False, name)
            encounter.stage = encounter.stage._replace(position=start)
            all(recall(events, encounter, step, count) for step in steps)


def recall(events: Events, encounter: EncounterState, step: Step, count: float) -> bool:
    """Take a step of a case that was seen `count` times, and learn any values the peer chose."""
    before = encounter.trail
    move = events.take(encounter, step, "past", 0.0)
    if move and move.label and before.length and count:
        question, row = (
            values_question(before, move.performative),
            before.row(encounter.context),
        )
        events.mind.answers.teach(question, row, {move.label: 1.0}, count)
    return bool(move)


def _views(name: str, steps: Sequence[Step]) -> list[Sequence[str]]:
    """Each of the two parties in whose place the agent `name` can stand, with the other."""
    names = (party for step in steps for party in (step.sender, step.receiver))
    parties = [party for party in dict.fromkeys(names) if party is not None][:2]
    return [pair for pair in (parties, parties[::-1]) if len(pair) == 2 and pair[1] != name]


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
