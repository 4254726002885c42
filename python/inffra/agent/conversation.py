"""The parties of a conversation in one process, taking turns."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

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
    witnesses: list[set[str]] = field(default_factory=list, repr=False, compare=False)
    """For each step, the names of its sender and of those that it was for."""

    def __str__(self) -> str:
        return "\n".join(self.steps)


def converse(
    opener: Peer,
    responder: Peer | Sequence[Peer],
    goal: str | None = None,
    on_step: Callable[[Step], object] | None = None,
    others: Iterable[Peer] = (),
) -> Encounter:
    """Run one conversation to its end. `on_step` sees each step just before it is heard.

    An agent may open to a list of responders. `others` may be drawn in, for further roles.
    Where either party may move, the one that did not move last goes first. If neither will,
    the encounter ends in silence.
    """
    many = isinstance(responder, Sequence)
    responders = list(responder) if isinstance(responder, Sequence) else [responder]
    table = _Table(opener, responders, list(others), on_step)
    peers: Any = [each.name for each in responders] if many else responders[0].name
    try:
        table.run(opener.open(peers, goal=goal) if goal else opener.open(peers))
    except BaseException:
        table.clear()
        raise
    finally:
        table.stop_watching()
    return Encounter(table.steps, table.rewards(), table.witnesses)


class _Table:
    """Carries the steps, and prompts the parties when none is left to carry."""

    def __init__(
        self,
        opener: Peer,
        responders: list[Peer],
        others: list[Peer],
        on_step: Callable[[Step], object] | None,
    ) -> None:
        everyone = [opener, *responders, *others]
        if any(isinstance(party, str) for party in everyone):
            raise InffraError("converse takes the parties themselves, not their names")
        self._parties = {party.name: party for party in everyone}
        if len(self._parties) < len(everyone) and len(everyone) > 2:
            raise InffraError("each party must be given once, and have a name of its own")
        self._opener, self._responders, self._on_step = opener, responders, on_step
        self._agents = [party for party in everyone if isinstance(party, Agent)]
        most = max((agent.settings.max_steps for agent in self._agents), default=MAX_STEPS)
        self._limit = most * len(responders)
        self._circles = {each.name: [opener, each] for each in responders}
        """For each party but the opener, those that have taken part in its encounter."""
        self._links: dict[frozenset[str], tuple[Peer, Peer]] = {}
        """Each two that may have more to say, with the latest speaker first."""
        self._stopped: set[frozenset[str]] = set()
        self._watched = {agent: agent._watch() for agent in self._agents}
        self.steps: list[Step] = []
        self.witnesses: list[set[str]] = []

    def run(self, opening: Sequence[str]) -> None:
        turns: deque[tuple[Peer, Sequence[str]]] = deque([(self._opener, opening)])
        while turns:
            turns += self._carry(*turns.popleft())
            if len(self.steps) > self._limit:
                raise LimitError(f"the encounter went past {self._limit:,} steps")
            turns += [] if turns else self._lull()

    def clear(self) -> None:
        """Leave no encounter under way."""
        for responder in self._responders:
            self._links.setdefault(_link(self._opener, responder), (self._opener, responder))
        for one, other in self._links.values():
            _silence(one, other)
            _silence(other, one)

    def stop_watching(self) -> None:
        for agent, encounters in self._watched.items():
            agent._unwatch(encounters)

    def rewards(self) -> dict[str, float]:
        """Other threads may have had encounters meanwhile, under ids or with other peers."""
        keys = {(None, name) for name in self._parties}
        return {
            agent.name: sum((e.reward for e in seen if seen[e] and e.key[:2] in keys), 0.0)
            for agent, seen in self._watched.items()
        }

    def _carry(self, speaker: Peer, said: Sequence[str]) -> list[tuple[Peer, Sequence[str]]]:
        replies: dict[str, tuple[Peer, list[str]]] = {}
        deaf: set[str] = set()
        for text in [said] if isinstance(said, str) else said:
            step = text if isinstance(text, Step) else Step(text)
            self.steps.append(step)
            if self._on_step:
                self._on_step(step)
            hearers = self._hearers(speaker, step)
            self.witnesses.append({party.name for party in (speaker, *hearers)})
            for hearer in hearers:
                link = _link(speaker, hearer)
                if hearer.name in deaf or link in self._stopped:
                    if step.performative == "do" and isinstance(hearer, Agent):
                        hearer.observe(step, False)  # It has broken off, but what is done is done.
                    continue
                self._meet(speaker, hearer, step)
                reply = hearer.hear(step)
                if reply and (step.performative != "stop" or len(self._parties) > 2):
                    texts = [reply] if isinstance(reply, str) else reply
                    replies.setdefault(hearer.name, (hearer, []))[1].extend(texts)
                    if len(self._parties) <= 2 or Step.stop(hearer.name, speaker.name) in texts:
                        deaf.add(hearer.name)
                if step.performative == "stop":
                    self._stopped.add(link)
                    del self._links[link]
        return list(replies.values())

    def _hearers(self, speaker: Peer, step: Step) -> list[Peer]:
        if len(self._parties) <= 2:
            return [self._responders[0] if speaker is self._opener else self._opener]
        if step.receiver is not None:
            if step.receiver not in self._parties:
                raise InffraError(f"{step} is for {step.receiver}, who is not among the parties")
            return [self._parties[step.receiver]]
        circle = self._circle(speaker, step)
        return [party for party in circle if party is not speaker]

    def _circle(self, speaker: Peer, step: Step) -> list[Peer]:
        names = speaker.name, step.receiver, *step.audience, self._responders[0].name
        return next(self._circles[name] for name in names if name in self._circles)

    def _meet(self, speaker: Peer, hearer: Peer, step: Step) -> None:
        self._links[_link(speaker, hearer)] = speaker, hearer
        if hearer is not self._opener and hearer.name not in self._circles:
            self._circles[hearer.name] = circle = self._circle(speaker, step)
            circle.append(hearer)

    def _lull(self) -> list[tuple[Peer, Sequence[str]]]:
        """What is said when no step is left to carry. Silence comes last."""
        self._links = {link: pair for link, pair in self._links.items() if not _is_over(*pair)}
        due = [pair for pair in self._links.values() if not _is_gathering(*pair)]
        for prompt, side in (_invite, -1), (_urge, 1), (_urge, -1), (_silence, 1), (_silence, -1):
            turns = []
            for party, other in (pair[::side] for pair in due):
                if said := prompt(party, other):
                    turns.append((party, said))
                    if len(self._responders) == 1:
                        break
            if turns:
                return turns
        return []


def _link(one: Peer, other: Peer) -> frozenset[str]:
    return frozenset([one.name, other.name])


def _is_over(one: Peer, other: Peer) -> bool:
    return all(
        party.finished(peer=peer.name) if isinstance(party, Agent) else party.finished()
        for party, peer in ((one, other), (other, one))
    )


def _is_gathering(one: Peer, other: Peer) -> bool:
    return any(
        isinstance(party, Agent) and party.gathering(peer=peer.name)
        for party, peer in ((one, other), (other, one))
    )


def _invite(party: Peer, other: Peer) -> Sequence[str]:
    return party.act(peer=other.name) if isinstance(party, Agent) else _urge(party, other)


def _urge(party: Peer, other: Peer) -> Sequence[str]:
    if isinstance(party, Agent):
        return party.act(peer=other.name, wait=False)
    return [] if party.finished() else party.act()


def _silence(party: Peer, other: Peer) -> Sequence[str]:
    return party.silence(peer=other.name) if isinstance(party, Agent) else []
