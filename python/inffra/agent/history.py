"""Steps that were taken some other time: a prefix to explain, a log or a case to learn from."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, partial

from inffra.agent.events import Events
from inffra.agent.policy import Decision
from inffra.agent.state import EncounterState
from inffra.agent.tree import values_question
from inffra.errors import MessageError
from inffra.files import PathLike
from inffra.protocol.logs import read_log
from inffra.reasoner import UNBOUNDED, Step, Term, call


def decision_after(
    events: Events, peer: str, prefix: Sequence[Step], goal: Term | None
) -> Decision:
    """The decision that would follow `prefix`, in the present knowledge. Nothing is learned."""
    encounter = events.new(peer, False) if prefix else events.about_to_open(peer, goal, False)
    for number, step in enumerate(prefix, 1):
        if step.performative == "stop":
            raise MessageError(f"the encounter is over at step {number} of the prefix, {step}")
        if events.mind.reasoner.has_roles and not _sees(encounter.name, step):
            continue
        if not events.take(encounter, step, "past"):
            raise MessageError(
                f"step {number} of the prefix, {step}, fits no frame "
                f"between {encounter.name} and {peer}"
            )
    return events.policy.consider(encounter)


def read(
    log: PathLike | Mapping[str, Sequence[str]],
    columns: Mapping[str, str] | None,
    content: str,
    step: Callable[[str], Step],
) -> list[list[Step]]:
    given = log if isinstance(log, Mapping) else read_log(log)
    return [list(map(step, steps)) for steps in given.values()]


def learn_from(events: Events, conversations: Iterable[Sequence[Step]]) -> int:
    """Learn from each conversation as far as it fits the frames. Return how many did not."""
    learn = _learn_roles if events.mind.reasoner.has_roles else _learn_pair
    misfits = 0
    for steps in conversations:
        fits = [learn(events, part) for part in _encounters(steps)]
        misfits += not all(fits)
    return misfits


def _learn_roles(events: Events, steps: Sequence[Step]) -> bool:
    fits = [_learn_role(events, steps, name) for name in _parties(steps)]
    return all(fits)


def _learn_pair(events: Events, steps: Sequence[Step]) -> bool:
    """The agent learns about each party other than itself, but stores the cases once."""
    if not (views := _views(events.mind.name, steps)):
        return not steps
    encounters = [events.new(peer, True, name) for name, peer in views]
    encounters[-1].stores = len(views) == 1
    fits = [_replay(events, encounter, steps, steps) for encounter in encounters]
    return all(fits)


def _learn_role(events: Events, steps: Sequence[Step], name: str) -> bool:
    """The same from the steps that `name` has seen. Only the opener's view is stored."""
    start = next(index for index, step in enumerate(steps) if name in _parties([step]))
    seen = [step for step in steps[start:] if _sees(name, step)]
    peer = next((party for party in _parties(seen) if party != name), name)
    if peer in (name, events.mind.name):
        return True
    encounter = events.new(peer, True, name)
    encounter.stores = name == steps[0].sender
    return _replay(events, encounter, seen, steps)


def _encounters(steps: Sequence[Step]) -> Sequence[Sequence[Step]]:
    if len(_parties(steps)) <= 2:
        return [steps]
    parts = call("logs", f"split([{','.join(steps)}])", UNBOUNDED)
    return [list(map(Step.written, part)) for part in parts]


def _sees(name: str, step: Step) -> bool:
    return step.receiver is None or name in (step.sender, step.receiver)


def _parties(steps: Sequence[Step]) -> list[str]:
    names = (party for step in steps for party in (step.sender, step.receiver))
    return [party for party in dict.fromkeys(names) if party is not None]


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
    parties = _parties(steps)[:2]
    return [pair for pair in (parties, parties[::-1]) if len(pair) == 2 and pair[1] != name]


def _replay(
    events: Events, encounter: EncounterState, seen: Sequence[Step], whole: Sequence[Step]
) -> bool:
    """Take the steps in order. If the `whole` conforms, any that overtook another wait for it."""
    conforms = cache(partial(events.mind.reasoner.conforms, whole))
    held: list[Step] = []

    def is_taken(step: Step) -> bool:
        return not encounter.over and bool(events.take(encounter, step, "past"))

    for step in seen:
        stops = step.performative == "stop"
        if encounter.over:
            return stops or conforms()
        if not stops and is_taken(step):
            while due := next(filter(is_taken, held), None):
                held.remove(due)
        elif not stops and conforms():
            held.append(step)
        else:
            if step.sender != encounter.name:
                events.policy.unanswered(encounter)
            events.end(encounter)
            return stops
    if not encounter.over:
        events.policy.unanswered(encounter)
        events.end(encounter)
    return True
