"""The SDK's requests, answered by an agent. The agent is the task store, so there is no other."""

import hashlib
import json
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NoReturn
from urllib.parse import quote, unquote

from a2a.server.context import ServerCallContext
from a2a.server.request_handlers import RequestHandler
from a2a.types import (
    CancelTaskRequest,
    GetTaskRequest,
    Message,
    Role,
    SendMessageRequest,
    Task,
    TaskState,
    TaskStatus,
)
from a2a.utils import errors

from inffra.adapters.a2a.parts import to_part, to_steps
from inffra.adapters.peers import OnStep, logger
from inffra.agent import Agent, Progress
from inffra.errors import InffraError
from inffra.reasoner import Step

_MOST_PARTS = 100
_LONGEST_ID = 256
_DIGITS = 32


class Tasks(RequestHandler):
    """A task's id is its conversation: the peer's name, a colon, a hash of its first message's id,
    and any context id that it gave. `context.state["peer"]` is the name that the caller's token
    proves, or None without tokens.
    """

    def __init__(self, agent: Agent, on_step: OnStep | None) -> None:
        self._agent, self._on_step = agent, on_step

    async def on_message_send(self, params: SendMessageRequest, context: ServerCallContext) -> Task:
        message, agent = params.message, self._agent
        steps = self._steps(message, context.state["peer"])
        peer = steps[0].sender
        task = message.task_id or _task_id(peer, message)
        ids = [f"{message.message_id}/{index}" for index in range(len(steps))]
        with _failures():
            is_over = bool(message.task_id) and self._progress(task, peer).over
            if is_over and not agent.has_heard(ids[0], peer, task):
                raise errors.UnsupportedOperationError("the task is over. Get it to see why")
            replies: list[Step] = []
            for id, step in zip(ids, steps, strict=True):
                is_new = not agent.has_heard(id, peer, task)
                if is_new and (progress := agent.progress(task, peer)) and progress.over:
                    break  # It would begin a second encounter in this task.
                answer = agent.hear(step, task, id=id, act=id == ids[-1])
                replies += answer
                if is_new:
                    self.show(task, [step, *answer])
            return self._task(task, replies, message.message_id)

    async def on_get_task(self, params: GetTaskRequest, context: ServerCallContext) -> Task:
        with _failures():
            return self._task(params.id, self._progress(params.id, context.state["peer"]).latest)

    async def on_cancel_task(self, params: CancelTaskRequest, context: ServerCallContext) -> Task:
        with _failures():
            if self._progress(params.id, context.state["peer"]).over:
                raise errors.TaskNotCancelableError("the task is over")
            stop = Step.stop(_owner(params.id), self._agent.name)
            answer = self._agent.hear(stop, params.id)
            self.show(params.id, [stop, *answer])
            return self._task(params.id, answer)

    def _unsupported(self, *_: Any, **__: Any) -> NoReturn:
        raise errors.UnsupportedOperationError("use SendMessage, GetTask or CancelTask")

    def _no_push(self, *_: Any, **__: Any) -> NoReturn:
        raise errors.PushNotificationNotSupportedError

    on_list_tasks = on_get_extended_agent_card = _unsupported
    on_message_send_stream = on_subscribe_to_task = _unsupported
    on_create_task_push_notification_config = on_get_task_push_notification_config = _no_push
    on_list_task_push_notification_configs = on_delete_task_push_notification_config = _no_push

    def show(self, task: Hashable, steps: Sequence[Step]) -> None:
        if self._on_step:
            for step in steps:
                self._on_step(step, task)

    def _steps(self, message: Message, peer: str | None) -> list[Step]:
        if not message.message_id:
            raise errors.InvalidParamsError("the message has no messageId")
        if max(len(message.message_id), len(message.context_id)) > _LONGEST_ID:
            raise errors.InvalidParamsError(f"an id has at most {_LONGEST_ID} characters")
        if not 0 < len(message.parts) <= _MOST_PARTS:
            raise errors.InvalidParamsError(f"a message has from 1 to {_MOST_PARTS} parts")
        if not all(part.HasField("data") for part in message.parts):
            raise errors.ContentTypeNotSupportedError("each part must be a data part with a row")
        try:
            return to_steps(message.parts, self._agent, peer)
        except InffraError as error:
            raise errors.InvalidParamsError(str(error)) from None

    def _progress(self, task: str, peer: str | None) -> Progress:
        """Another peer's task looks like one that does not exist."""
        owner = _owner(task)
        if peer in (None, owner) and (progress := self._agent.progress(task, owner)):
            return progress
        raise errors.TaskNotFoundError

    def _task(self, task: str, replies: Sequence[Step], cause: str = "") -> Task:
        progress = self._agent.progress(task, _owner(task))
        status = TaskStatus(state=_state(progress))
        context = unquote(task.rpartition(":")[2][_DIGITS + 1 :]) or task
        if replies:
            id, parts = _hash(task, cause, *replies), map(to_part, replies)
            status.message.CopyFrom(
                Message(
                    message_id=id,
                    task_id=task,
                    context_id=context,
                    role=Role.ROLE_AGENT,
                    parts=parts,
                )
            )
        return Task(id=task, context_id=context, status=status)


def _state(progress: Progress | None) -> TaskState:
    if progress is None:
        return TaskState.TASK_STATE_REJECTED
    if not progress.over:
        return TaskState.TASK_STATE_INPUT_REQUIRED
    if any(step.performative == "stop" for step in progress.latest):
        return TaskState.TASK_STATE_FAILED
    return TaskState.TASK_STATE_COMPLETED if progress.complete else TaskState.TASK_STATE_CANCELED


def _task_id(peer: str, first: Message) -> str:
    context = first.context_id and f"/{quote(first.context_id, safe='')}"
    return f"{peer}:{_hash(first.message_id)}{context}"


def _owner(task: str) -> str:
    return task.rpartition(":")[0]


def _hash(*texts: str) -> str:
    return hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:_DIGITS]


@contextmanager
def _failures() -> Iterator[None]:
    """The cause may name the server's files and rules, so only its own log has it."""
    try:
        yield
    except errors.A2AError:
        raise
    except Exception as error:
        logger.error("%s", error, exc_info=not isinstance(error, InffraError))
        raise errors.InternalError("the agent cannot answer now. Its log has the cause") from None
