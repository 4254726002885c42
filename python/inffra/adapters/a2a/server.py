"""An agent as an ASGI application, and a server for it."""

import asyncio
import signal
import socket
from collections.abc import AsyncIterator, Callable, Hashable, Mapping
from contextlib import asynccontextmanager, suppress

import uvicorn
from a2a.server.context import ServerCallContext
from a2a.server.request_handlers.response_helpers import agent_card_to_dict
from a2a.server.routes import ServerCallContextBuilder, create_jsonrpc_routes
from a2a.types import AgentInterface
from a2a.utils.constants import AGENT_CARD_WELL_KNOWN_PATH, VERSION_HEADER
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from inffra.adapters.a2a.card import card_of
from inffra.adapters.a2a.gate import Gate
from inffra.adapters.a2a.tasks import Tasks
from inffra.adapters.peers import OnStep, keep_deadlines
from inffra.agent import Agent
from inffra.errors import InffraError
from inffra.reasoner import Step

MAX_BODY = 256 * 1024
MAX_RATE = 2000


def app(
    agent: Agent,
    *,
    tokens: Mapping[str, str] | None = None,
    max_body: int = MAX_BODY,
    max_rate: float = MAX_RATE,
    on_step: OnStep | None = None,
) -> Starlette:
    """An A2A server for `agent`. Without `tokens`, by peer, it answers only on loopback.

    `max_body` is in bytes, and `max_rate` in requests a second from each peer. `on_step` sees each
    step once, after it is stored. The application's lifespan keeps the agent's deadlines.
    """
    gate, tasks = Gate(tokens, max_body, max_rate), Tasks(agent, on_step)
    card = card_of(agent, tokens is not None)
    [rpc] = create_jsonrpc_routes(tasks, "/", _Contexts())

    async def answer(request: Request) -> Response:
        response: Response = await rpc.endpoint(await gate.admit(request))
        return response

    async def describe(request: Request) -> Response:
        gate.check_host(request)
        url = str(request.url_for("answer"))
        del card.supported_interfaces[:]
        card.supported_interfaces.append(
            AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
        )
        return JSONResponse(agent_card_to_dict(card))

    def show(expired: dict[Hashable, list[Step]]) -> None:
        for task, steps in expired.items():
            tasks.show(task, steps)

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        deadlines = asyncio.create_task(keep_deadlines(agent, show))
        yield
        deadlines.cancel()

    routes = [Route("/", answer, methods=["POST"]), Route(AGENT_CARD_WELL_KNOWN_PATH, describe)]
    return Starlette(routes=routes, lifespan=lifespan)


def run(
    application: Starlette,
    host: str = "127.0.0.1",
    port: int = 0,
    on_start: Callable[[str], object] = print,
) -> None:
    """Serve in the main thread until SIGTERM or Ctrl-C. `on_start` gets the URL."""
    family, shown = (socket.AF_INET6, f"[{host}]") if ":" in host else (socket.AF_INET, host)
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InffraError(f"cannot listen on {shown}:{port}: {error.strerror}") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        application, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=5
    )
    # Once it has stopped, uvicorn raises the signal again, which would kill the process.
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with listener, suppress(KeyboardInterrupt):
            on_start(f"http://{shown}:{listener.getsockname()[1]}")
            uvicorn.Server(config).run([listener])
    finally:
        signal.signal(signal.SIGTERM, previous)


class _Contexts(ServerCallContextBuilder):
    """Hands on the peer and the protocol's version, and not the header with the token."""

    def build(self, request: Request) -> ServerCallContext:
        headers = {VERSION_HEADER: request.headers.get(VERSION_HEADER)}
        return ServerCallContext(state={"peer": request.state.peer, "headers": headers})
