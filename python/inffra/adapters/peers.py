"""What the adapters for networks share: a peer's steps on the way in, and deadlines."""

import asyncio
import logging
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from inffra.agent import Agent, Encounter
from inffra.errors import InffraError, MessageError
from inffra.reasoner import Step

OnStep = Callable[[Step, Hashable], object]
"""Takes a step of either party, and its conversation."""

logger = logging.getLogger("inffra")


def step_from(row: Any, agent: Agent, peer: str | None) -> Step:
    """The step in `row`, which must be for `agent`, and from `peer` if that is known."""
    step = Step.from_json(row, agent.settings.max_message_size, agent.settings.max_depth)
    if peer not in (None, step.sender):
        raise MessageError(f"{peer!r:.80} cannot speak under the name {step.sender!r:.80}")
    if step.sender == agent.name or step.receiver not in (None, agent.name):
        raise MessageError(f"{step[:200]} is not from a peer to {agent.name}")
    return step


def outcome(
    agent: Agent, conversation: Hashable, peers: Iterable[str], steps: list[Step]
) -> Encounter:
    """A conversation that the agent opened to `peers`, as `inffra.converse` would return it."""
    met = [peer for peer in peers if agent.progress(conversation, peer)]
    rewards = (agent.earned(conversation, peer) for peer in met)
    return Encounter(steps, {agent.name: sum(rewards, 0.0)})


async def keep_deadlines(
    agent: Agent, on_expiry: Callable[[dict[Hashable, list[Step]]], object]
) -> None:
    """Call `tick` until cancelled. An error, such as a full disk, only delays the deadlines."""
    while timeout := agent.settings.timeout:
        await asyncio.sleep(min(timeout / 4, 1))
        try:
            if expired := agent.tick():
                on_expiry(expired)
        except InffraError as error:
            logger.error("%r cannot keep its deadlines: %s", agent.name, error)
