"""An agent's conversations as a SPADE behaviour, with FIPA's performative, thread and language."""

import asyncio
import json
import uuid
from collections.abc import Hashable, Iterable, Mapping, Sequence

from inffra.adapters.peers import OnStep, keep_deadlines, logger, outcome, step_from
from inffra.agent import Agent, Encounter
from inffra.agent.agent import Goal
from inffra.errors import InffraError, LimitError, MessageError, SettingError
from inffra.files import digest
from inffra.reasoner import Step, Term, atom
from inffra.reasoner.engine import UNBOUNDED
from inffra.validation import unknown

try:
    from slixmpp import JID
    from spade.behaviour import CyclicBehaviour
    from spade.message import Message
except ImportError as error:
    raise ImportError("this needs SPADE: pip install 'inffra[spade]'") from error

_LANGUAGES = "prolog", "json"


class Conversations(CyclicBehaviour):  # type: ignore[misc]
    """Gives each message to `agent`, and sends its replies. The thread is the conversation.

    `peers` maps names to JIDs, and no one else is heard. Without it, anyone is, under a bare JID
    as their name. `language` is that of the content sent, and of any that does not state its own.
    `on_step(step, conversation)` sees each step of either party once.
    """

    def __init__(
        self,
        agent: Agent,
        peers: Mapping[str, str] | None = None,
        *,
        language: str = "prolog",
        on_step: OnStep | None = None,
    ) -> None:
        super().__init__()
        if language not in _LANGUAGES:
            raise unknown("language", language, _LANGUAGES)
        self._jids = peers
        self._names = {JID(jid).bare: name for name, jid in (peers or {}).items()}
        if len(self._names) < len(peers or {}):
            raise SettingError("two peers have the same bare JID. Give each its own")
        self._agent, self._language, self._on_step = agent, language, on_step
        self._awaited: dict[Hashable, tuple[list[Step], asyncio.Future[None]]] = {}

    async def converse(
        self, peer: str | Iterable[str], goal: Goal = None, conversation: str | None = None
    ) -> Encounter:
        """Open a conversation, as `Agent.open` does, and await its end."""
        if not self.is_running:
            raise InffraError("add the behaviour to a SPADE agent, and start that, first")
        thread = uuid.uuid4().hex if conversation is None else conversation
        if not (isinstance(thread, str) and thread) or thread in self._awaited:
            raise SettingError(f"conversation = {thread!r}: it must be text that is not in use")
        peers = [peer] if isinstance(peer, str) else list(peer)
        for name in peers:
            self._jid(name)
        steps, end = self._awaited[thread] = [], asyncio.get_running_loop().create_future()
        try:
            await self._take(thread, self._agent.open(peers, goal, thread))
            await end
        finally:
            del self._awaited[thread]
        return outcome(self._agent, thread, peers, steps)

    async def on_start(self) -> None:
        def stop(expired: dict[Hashable, list[Step]]) -> None:
            for thread, steps in expired.items():
                self.agent.submit(self._take(thread, steps))

        self._deadlines = asyncio.create_task(keep_deadlines(self._agent, stop))

    async def on_end(self) -> None:
        self._deadlines.cancel()
        for thread in self._awaited:
            self._end(thread, InffraError("the behaviour ended before the conversation did"))

    async def run(self) -> None:
        message = await self.receive(timeout=0.2)
        if message is None or not message.get_metadata("performative"):
            return
        sender = message.sender.bare
        peer = sender if self._jids is None else self._names.get(sender)
        if peer is None:
            logger.info("%r ignores %r, who is not among its peers", self._agent.name, sender)
            return
        try:
            await self._answer(message, peer)
        except InffraError as error:  # SPADE would end the behaviour, and all its conversations.
            logger.error("%r cannot answer %r: %s", self._agent.name, peer, error)
            self._end(message.thread, error)

    async def _answer(self, message: Message, peer: str) -> None:
        agent, thread = self._agent, message.thread
        try:
            step = self._read(message, peer)
        except (LimitError, MessageError) as error:
            if message.get_metadata("performative") != "not-understood":
                metadata = {"performative": "not-understood", "language": "prolog"}
                await self.send(Message(message.sender, None, atom(str(error)), thread, metadata))
            return
        # `make_reply` copies the metadata, so different replies may carry the same id.
        given = message.get_metadata("reply-with")
        id = given and digest(json.dumps([given, step]).encode())
        if id and agent.has_heard(id, peer, thread):
            await self._say(thread, agent.hear(step, thread, id=id), id)
        else:
            replies = agent.hear(step, thread, id=id or None, act=True)
            self._show(thread, step)
            await self._take(thread, replies, id)

    def _read(self, message: Message, peer: str) -> Step:
        settings, performative = self._agent.settings, message.get_metadata("performative")
        language = (message.get_metadata("language") or self._language).lower()
        content = (message.body or "").strip() or None
        if content and language not in _LANGUAGES:
            raise MessageError(f"the language must be prolog or json, not {language!r:.40}")
        if content and language == "json":
            try:
                data = json.loads(content)
            except (RecursionError, ValueError) as error:
                raise MessageError(f"the content is not JSON: {error}") from None
            content = Term.from_json(data, settings.max_message_size, settings.max_depth)
        receiver = None if performative == "do" else self._agent.name
        row = {
            "sender": peer,
            "receiver": receiver,
            "performative": performative,
            "content": content,
        }
        return step_from(row, self._agent, peer)

    async def _take(
        self, thread: Hashable, steps: Sequence[Step], cause: str | None = None
    ) -> None:
        """The agent has newly taken `steps`."""
        for step in steps:
            self._show(thread, step)
        await self._say(thread, steps, cause)
        if self._agent.finished(thread):
            self._end(thread)

    async def _say(self, thread: Hashable, steps: Sequence[Step], cause: str | None) -> None:
        """The ids follow from that of the `cause`, so a repeated answer is known as a repeat."""
        cause = cause or uuid.uuid4().hex
        for index, step in enumerate(steps):
            language, body = self._body(step.content)
            metadata = {
                "performative": step.performative,
                "language": language,
                "reply-with": f"{cause}/{index}",
            }
            text = None if thread is None else str(thread)
            for name in [step.receiver] if step.receiver else step.audience:
                await self.send(Message(self._jid(name), None, body, text, dict(metadata)))

    def _body(self, content: Term | None) -> tuple[str, str]:
        """Content that is not data goes as Prolog text. SPADE never gets a message with no body."""
        if content is None:
            return self._language, " "
        if self._language == "json":
            data = content.to_json()
            if not isinstance(data, str) or Term.from_json(data, UNBOUNDED) == content:
                return "json", json.dumps(data)
        return "prolog", str(content)

    def _jid(self, name: str) -> str:
        if self._jids is not None and name not in self._jids:
            raise unknown("peer", name, self._jids)
        if self._jids is None and "@" not in name:
            raise SettingError(f"{name!r} is not a JID. Give the behaviour its peers' JIDs")
        return name if self._jids is None else self._jids[name]

    def _show(self, thread: Hashable, step: Step) -> None:
        if thread in self._awaited:
            self._awaited[thread][0].append(step)
        if self._on_step:
            self._on_step(step, thread)

    def _end(self, thread: Hashable, error: Exception | None = None) -> None:
        if thread in self._awaited and not (end := self._awaited[thread][1]).done():
            end.set_exception(error) if error else end.set_result(None)
