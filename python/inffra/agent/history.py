"""Steps that were taken some other time: a prefix to explain, a log or a case to learn from."""

from collections.abc import Iterator, Sequence
from functools import cache, partial

from inffra.agent.events import Events
from inffra.agent.learner import Learner
from inffra.agent.policy import Decision
from inffra.agent.state import EncounterState
from inffra.agent.tree import values_question
from inffra.errors import MessageError
from inffra.protocol.logs import Rewarded
from inffra.reasoner import UNBOUNDED, Step, Term, call

_View = tuple[EncounterState, Sequence[Step]]
"""An encounter in the place of one party, and the steps that it has seen."""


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


def learn_from(events: Events, conversations: Sequence[Sequence[Rewarded]]) -> int:
    """Learn from each conversation as far as it fits the frames. Return how many did not."""
    views = _role_views if events.mind.reasoner.has_roles else _pair_views
    # The paper's agent learns a reward only through Q, which is for the frames that it has chosen.
    has_rewards = isinstance(events.policy, Learner) and any(
        row.reward is not None for rows in conversations for row in rows
    )
    misfits = 0
    for rows in conversations:
        fits = True
        for steps in _encounters([row.step for row in rows]):
            rewards = {
                step.sender: reward for step, reward in rows if reward is not None and step in steps
            }
            fits &= events.mind.reasoner.has_roles or len(_parties(steps)) != 1
            for encounter, seen in views(events, steps):
                fits &= _replay(events, encounter, seen, steps)
                if has_rewards:
                    _reward(events, encounter, rewards.get(encounter.name, encounter.utility))
        misfits += not fits
    return misfits


def _pair_views(events: Events, steps: Sequence[Step]) -> Iterator[_View]:
    """The agent learns about each party other than itself, but stores the cases once."""
    pairs = _views(events.mind.name, steps)
    for index, (name, peer) in enumerate(pairs):
        encounter = events.new(peer, True, name)
        encounter.stores = index == 0
        yield encounter, steps


def _role_views(events: Events, steps: Sequence[Step]) -> Iterator[_View]:
    """The same from the steps that each party has seen. Only the opener's view is stored."""
    for name in _parties(steps):
        start = next(index for index, step in enumerate(steps) if name in _parties([step]))
        seen = [step for step in steps[start:] if _sees(name, step)]
        peer = next((party for party in _parties(seen) if party != name), name)
        if peer not in (name, events.mind.name):
            encounter = events.new(peer, True, name)
            encounter.stores = name == steps[0].sender
            yield encounter, seen


def _reward(events: Events, encounter: EncounterState, value: float) -> None:
    """A party that has taken a step has had a say, as the agent has when it decides."""
    encounter.begun = bool(encounter.steps)
    encounter.decided = any(step.sender == encounter.name for step in encounter.steps)
    events.reward(encounter, value)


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

    def is_taken(step: Step) -> bool:
        return not encounter.over and bool(events.take(encounter, step, "past"))

    for step in seen:
        stops = step.performative == "stop"
        if encounter.over:
            return stops or conforms()
        if not stops and is_taken(step):
            encounter.take_held(is_taken)
        elif not stops and conforms():
            encounter.held.append(step)
        else:
            if stops or step.sender != encounter.name:  # A party stops when it tires of waiting.
                events.policy.unanswered(encounter)
            events.end(encounter)
            return stops
    if not encounter.over:
        events.policy.unanswered(encounter)
        events.end(encounter)
    return True
