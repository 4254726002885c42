"""Two parties in one process, taking turns."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from inffra.agent.agent import Agent
from inffra.agent.settings import MAX_STEPS
from inffra.errors import InffraError, LimitError
from inffra.reasoner import Step


class Peer(Protocol):
    """Whatever can take part in `converse`. Its steps are Prolog text."""

    @property
    def name(self) -> str: ...

    def open(self, peer: str, /, goal: str | None = None) -> Sequence[str]: ...

    def hear(self, step: Step, /) -> Sequence[str]: ...

    def act(self) -> Sequence[str]: ...

    def finished(self) -> bool: ...


@dataclass(frozen=True)
class Encounter:
    """What was said and done, and the raw reward of each `Agent` that took part."""

    steps: list[Step]
    rewards: dict[str, float]

    def __str__(self) -> str:
        return "\n".join(self.steps)


def converse(
    opener: Peer,
    responder: Peer,
    goal: str | None = None,
    on_step: Callable[[Step], object] | None = None,
) -> Encounter:
    """Run one encounter to its end. `on_step` sees each step just before it is heard.

    Where either party may move, the one that did not move last goes first. If neither will,
    the encounter ends in silence.
    """
    if isinstance(opener, str) or isinstance(responder, str):
        raise InffraError("converse takes the parties themselves, not their names")
    agents = [party for party in (opener, responder) if isinstance(party, Agent)]
    limit = max((agent.settings.max_steps for agent in agents), default=MAX_STEPS)
    steps: list[Step] = []
    speaker, hearer = opener, responder
    try:
        said = opener.open(responder.name, goal=goal) if goal else opener.open(responder.name)
        while said:
            replies: Sequence[str] = []
            for text in [said] if isinstance(said, str) else said:
                step = text if isinstance(text, Step) else Step(text)
                steps.append(step)
                if on_step:
                    on_step(step)
                if not replies:
                    replies = hearer.hear(step)
                elif step.performative == "do" and isinstance(hearer, Agent):
                    hearer.observe(step, False)  # It has broken off, but what is done is done.
            if steps[-1].performative == "stop":
                break
            if len(steps) > limit:
                raise LimitError(f"the encounter went past {limit:,} steps")
            said, speaker, hearer = (
                (replies, hearer, speaker) if replies else _lull(speaker, hearer)
            )
    except BaseException:
        _silence(opener, responder)
        _silence(responder, opener)
        raise
    return Encounter(steps, {agent.name: agent.earned() if steps else 0.0 for agent in agents})


def _lull(speaker: Peer, hearer: Peer) -> tuple[Sequence[str], Peer, Peer]:
    """What is said when a step has had no reply, by whom and to whom."""
    if speaker.finished() and hearer.finished():
        return [], speaker, hearer
    for prompt, party, other in (
        (_invite, hearer, speaker),
        (_urge, speaker, hearer),
        (_urge, hearer, speaker),
        (_silence, speaker, hearer),
        (_silence, hearer, speaker),
    ):
        if said := prompt(party, other):
            return said, party, other
    return [], speaker, hearer


def _invite(party: Peer, other: Peer) -> Sequence[str]:
    return party.act(peer=other.name) if isinstance(party, Agent) else _urge(party, other)


def _urge(party: Peer, other: Peer) -> Sequence[str]:
    if isinstance(party, Agent):
        return party.act(peer=other.name, wait=False)
    return [] if party.finished() else party.act()


def _silence(party: Peer, other: Peer) -> Sequence[str]:
    return party.silence(peer=other.name) if isinstance(party, Agent) else []
