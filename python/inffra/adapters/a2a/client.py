"""An agent's conversations with A2A servers, carried from its outbox.

A conversation under way always keeps a step in the outbox: one stays there until its replies are
heard, and the agent has another to send or no more to wait for. So the outbox is all that a restart
needs. A *lane* is a conversation with one receiver, and its steps go one by one.
"""

import asyncio
import time
import uuid
from collections.abc import Hashable, Iterable, Mapping
from contextlib import suppress
from typing import Self

from a2a.types import TaskState
from a2a.utils.constants import TERMINAL_TASK_STATES
from a2a.utils.errors import A2AError

from inffra.adapters.a2a.gate import checked_tokens
from inffra.adapters.a2a.parts import to_steps
from inffra.adapters.a2a.remote import Exchange, Remote, is_final, is_passing
from inffra.adapters.peers import OnStep, keep_deadlines, logger, outcome
from inffra.agent import Agent, Encounter, Outgoing
from inffra.agent.agent import Goal
from inffra.errors import InffraError, LimitError, MessageError, SettingError
from inffra.reasoner import Step
from inffra.validation import unknown

_Lane = tuple[Hashable, str]
_Transcripts = dict[Hashable, list[Step]]
_FIRST_PAUSE, _LONGEST_PAUSE = 0.02, 1.0


class Client:
    """Carries the conversations of `agent` with `peers`, which maps names to URLs.

    `tokens` maps names to bearer tokens. `on_step(step, conversation)` sees each step of either
    party. A peer that cannot be reached is tried for `patience` seconds, which is also how long one
    may be silent if the agent has no `timeout`.
    """

    def __init__(
        self,
        agent: Agent,
        peers: Mapping[str, str],
        *,
        tokens: Mapping[str, str] | None = None,
        on_step: OnStep | None = None,
        patience: float = 60,
    ) -> None:
        if not patience > 0:
            raise SettingError(f"patience = {patience!r}: it must be above 0")
        secrets, wait = (
            checked_tokens(tokens or {}),
            min(patience, agent.settings.timeout or patience),
        )
        self._remotes = {name: Remote(url, secrets.get(name), wait) for name, url in peers.items()}
        self._agent, self._on_step, self._patience = agent, on_step, patience
        self._unsent: dict[Hashable, dict[str, list[Outgoing]]] = {}
        self._carriers: dict[_Lane, asyncio.Task[None]] = {}
        self._put_off: dict[_Lane, Exception | None] = {}
        """Lanes that wait for the next `resume`, each with any error of our own that halted it."""
        self._repeats: set[str] = set()
        """The ids of steps that may have been sent before."""
        self._followers: dict[int, _Transcripts] = {}
        """For each call that awaits some conversations, their steps so far."""
        self._deadlines: asyncio.Task[None] | None = None

    async def __aenter__(self) -> Self:
        self._agent.outbox = True
        self._repeats = {each.id for each in self._agent.unsent()}
        self._deadlines = asyncio.create_task(keep_deadlines(self._agent, lambda _: self._look()))
        return self

    async def __aexit__(self, *_: object) -> None:
        tasks = [*filter(None, [self._deadlines]), *self._carriers.values()]
        self._deadlines = None
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        self._carriers.clear()
        for remote in self._remotes.values():
            await remote.close()

    async def converse(
        self, peer: str | Iterable[str], goal: Goal = None, conversation: Hashable = None
    ) -> Encounter:
        """Open a conversation, as `Agent.open` does, and carry it to its end.

        One that the agent already knows is not opened again, so the call is safe to repeat.
        """
        self._look()
        peers = [peer] if isinstance(peer, str) else list(peer)
        for name in peers:
            if name not in self._remotes:
                raise unknown("peer", name, self._remotes)
        conversation = uuid.uuid4().hex if conversation is None else conversation
        if not self._agent.progress(conversation):
            self._agent.open(peers, goal, conversation)
            self._look()
        steps = await self._follow([conversation])
        return outcome(self._agent, conversation, peers, steps[conversation])

    async def resume(self) -> dict[Hashable, list[Step]]:
        """Carry every conversation in the outbox to its end, and return the steps that it took."""
        self._put_off.clear()
        self._look()
        return await self._follow(list(self._unsent))

    async def _follow(self, conversations: list[Hashable]) -> _Transcripts:
        steps: _Transcripts = {each: [] for each in conversations}
        self._followers[id(steps)] = steps
        try:
            while busy := [task for lane, task in self._carriers.items() if lane[0] in steps]:
                await asyncio.wait(busy)
        finally:
            del self._followers[id(steps)]
        for (conversation, _), error in self._put_off.items():
            if error and conversation in steps:
                raise error
        return steps

    def _look(self) -> None:
        """Read the outbox, and start a carrier for each lane that has none."""
        if self._deadlines is None:
            raise InffraError("use the client as in: async with Client(...) as client")
        self._unsent = {}
        for each in self._agent.unsent():
            lane = each.conversation, each.receiver
            self._unsent.setdefault(each.conversation, {}).setdefault(each.receiver, []).append(
                each
            )
            if lane not in self._carriers and lane not in self._put_off:
                self._carriers[lane] = asyncio.create_task(self._carry(lane))

    def _queue(self, lane: _Lane) -> list[Outgoing]:
        return self._unsent.get(lane[0], {}).get(lane[1], [])

    async def _carry(self, lane: _Lane) -> None:
        try:
            while self._queue(lane) and lane not in self._put_off:
                await self._deliver(self._queue(lane)[0])
                self._look()
        except Exception as error:
            logger.error("%r has put off %r: %s", self._agent.name, lane[0], error)
            self._put_off[lane] = error
        finally:
            self._repeats.update(each.id for each in self._queue(lane))
            del self._carriers[lane]

    async def _deliver(self, outgoing: Outgoing) -> None:
        agent, conversation, peer = self._agent, outgoing.conversation, outgoing.receiver
        if peer not in self._remotes:
            raise unknown("peer", peer, self._remotes)
        self._show(outgoing.step, conversation)
        exchange = Exchange(self._remotes[peer], outgoing, outgoing.id in self._repeats)
        self._repeats.discard(outgoing.id)
        try:
            if outgoing.step.performative != "stop":
                await self._exchange(exchange)
            elif outgoing.thread:
                with suppress(A2AError):  # The peer has deadlines of its own.
                    await exchange.advance()
        except A2AError as error:
            logger.warning("%.200s has failed in %r: %s", outgoing.step, conversation, error)
            progress = agent.progress(conversation, peer)
            if not is_final(error) and (not progress or progress.over and progress.complete):
                self._put_off[conversation, peer] = None  # The agent takes it as done.
                return
            agent.silence(conversation, peer)
            for later in self._queue((conversation, peer))[1:]:
                if later.step.performative != "stop":
                    agent.delivered(later.id)
        while not agent.finished(conversation) and self._is_last(conversation):
            agent.silence(conversation)  # No task is left from which a reply could come.
        agent.delivered(outgoing.id, exchange.task)

    def _is_last(self, conversation: Hashable) -> bool:
        self._look()
        return sum(map(len, self._unsent.get(conversation, {}).values())) <= 1

    async def _exchange(self, exchange: Exchange) -> None:
        """Send a step, and poll its task for as long as the agent waits for the peer."""
        agent, outgoing = self._agent, exchange.outgoing
        lane = conversation, peer = outgoing.conversation, outgoing.receiver
        pause, heard = _FIRST_PAUSE, time.monotonic()
        while True:
            before = exchange.state, len(exchange.parts)
            await self._advance(exchange)
            if before != (exchange.state, len(exchange.parts)):
                self._hear(exchange, before[1])
                if self._waits(lane):
                    is_asked = exchange.state == TaskState.TASK_STATE_INPUT_REQUIRED
                    agent.act(conversation, peer, wait=not is_asked)
                pause, heard = _FIRST_PAUSE, time.monotonic()
            elif not agent.settings.timeout and time.monotonic() > heard + self._patience:
                agent.silence(conversation, peer)
            if not (self._waits(lane) and exchange.task) or exchange.state in TERMINAL_TASK_STATES:
                return
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    def _waits(self, lane: _Lane) -> bool:
        self._look()
        agent = self._agent
        return len(self._queue(lane)) == 1 and not (agent.finished(*lane) or agent.gathering(*lane))

    async def _advance(self, exchange: Exchange) -> None:
        """`exchange.advance`, with retries. An opening is not worth them past its deadline."""
        outgoing = exchange.outgoing
        pause, end = _FIRST_PAUSE, time.monotonic() + self._patience
        while True:
            try:
                return await exchange.advance()
            except A2AError as error:
                is_stale = not exchange.task and any(
                    each.step.performative == "stop"
                    for each in self._queue((outgoing.conversation, outgoing.receiver))
                )
                if is_stale or not is_passing(error) or time.monotonic() > end:
                    raise
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE)

    def _hear(self, exchange: Exchange, start: int) -> None:
        agent, outgoing = self._agent, exchange.outgoing
        try:
            steps = to_steps(exchange.parts[start:], agent, outgoing.receiver)
        except (LimitError, MessageError) as error:
            raise A2AError(f"its reply is refused: {error}") from None
        for index, step in enumerate(steps, start):
            id = f"{outgoing.id}/{index}"
            if not agent.has_heard(id, step.sender, outgoing.conversation):
                self._show(step, outgoing.conversation)
                agent.hear(step, outgoing.conversation, id=id)

    def _show(self, step: Step, conversation: Hashable) -> None:
        for steps in self._followers.values():
            if conversation in steps:
                steps[conversation].append(step)
        if self._on_step:
            self._on_step(step, conversation)
