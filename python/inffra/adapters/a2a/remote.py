"""A server as the SDK's client reaches it, and the exchange of one step for its replies."""

import httpx
from a2a.client import A2ACardResolver, A2AClientError, ClientConfig, ClientFactory
from a2a.client import Client as SdkClient
from a2a.types import GetTaskRequest, Message, Part, Role, SendMessageRequest, Task, TaskState
from a2a.utils.errors import A2AError, InternalError

from inffra.adapters.a2a.parts import to_part
from inffra.agent import Outgoing
from inffra.errors import SettingError


def is_final(error: A2AError) -> bool:
    """Whether the server has read the request, and refused it or answered it wrongly."""
    return not isinstance(error, A2AClientError | InternalError)


def is_passing(error: A2AError) -> bool:
    """Whether the same request may soon succeed."""
    if isinstance(cause := error.__cause__, httpx.HTTPStatusError):
        return cause.response.is_server_error or cause.response.status_code in (408, 429)
    return not is_final(error)


class Remote:
    """Its card is read at first use. It gives a path, but cannot draw the token to another host."""

    def __init__(self, url: str, token: str | None, timeout: float) -> None:
        if not url.startswith(("http://", "https://")):
            raise SettingError(f"{url!r} is not a URL. Write it as http://HOST:PORT")
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        self._http = httpx.AsyncClient(headers=headers, timeout=httpx.Timeout(timeout, pool=None))
        self._url = url
        self._client: SdkClient | None = None

    async def client(self) -> SdkClient:
        if self._client is None:
            card = await A2ACardResolver(self._http, self._url).get_agent_card()
            for interface in card.supported_interfaces:
                path = httpx.URL(interface.url).raw_path
                interface.url = str(httpx.URL(self._url).copy_with(raw_path=path))
            config = ClientConfig(streaming=False, polling=True, httpx_client=self._http)
            self._client = ClientFactory(config).create(card)
        return self._client

    async def close(self) -> None:
        await self._http.aclose()


class Exchange:
    """`parts` are the data parts of all the replies to `outgoing` so far, in order.

    If the step may have been sent before, its task's history is searched for it first, since not
    every server knows a repeat by its id.
    """

    def __init__(self, remote: Remote, outgoing: Outgoing, is_repeat: bool) -> None:
        self.outgoing = outgoing
        self.task = outgoing.thread
        self.state = TaskState.TASK_STATE_UNSPECIFIED
        self.parts: list[Part] = []
        self._remote, self._is_repeat, self._is_sent = remote, is_repeat, False
        self._shown: list[Part] = []

    async def advance(self) -> None:
        """Send the step, or poll its task if that has been done."""
        try:
            client = await self._remote.client()
            if self.task and (self._is_sent or self._is_repeat):
                task = await client.get_task(GetTaskRequest(id=self.task))
                if self._is_sent or self._since(task):
                    return self._read(task)
            await self._send(client)
        except A2AError:
            raise
        except Exception as error:  # The SDK lets through whatever a malformed response causes.
            raise A2AError(f"its response is not A2A: {error}") from error

    async def _send(self, client: SdkClient) -> None:
        self._is_repeat = True
        id, part = self.outgoing.id, to_part(self.outgoing.step)
        message = Message(message_id=id, task_id=self.task, role=Role.ROLE_USER, parts=[part])
        request = SendMessageRequest(message=message)
        [response] = [each async for each in client.send_message(request)]
        if response.HasField("task"):
            self._read(response.task)
        else:
            self.state = TaskState.TASK_STATE_INPUT_REQUIRED
            self.task = response.message.task_id or self.task
            self._add([response.message])

    def _since(self, task: Task) -> list[Message]:
        """The task's history from the step on, if it has the step."""
        ids = [message.message_id for message in task.history]
        return task.history[ids.index(self.outgoing.id) :] if self.outgoing.id in ids else []

    def _read(self, task: Task) -> None:
        self.task, self.state = task.id, task.status.state
        latest = task.status.message
        self._add([*(each for each in self._since(task) if each != latest), latest])

    def _add(self, messages: list[Message]) -> None:
        """A task with a history shows all the replies each time, and any other only the latest."""
        replies = (message for message in messages if message.role != Role.ROLE_USER)
        parts = [part for message in replies for part in message.parts if part.HasField("data")]
        known = len(self._shown) if parts[: len(self._shown)] == self._shown else 0
        self.parts += parts[known:]
        self._shown, self._is_sent = parts or self._shown, True
