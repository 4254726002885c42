"""Real servers on loopback, and the rows of orders.pl."""

import asyncio
import socket
import sys
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from subprocess import PIPE, Popen

import uvicorn

from inffra import Agent

ORDERS = Path(__file__).with_name("orders.pl")
INFFRA = [sys.executable, "-c", "from inffra.cli import main; main()"]


def supplier(name="acme", price=40, **options):
    agent = Agent(name, ORDERS, seed=1, **options)
    agent.tell(f"price({price})")
    return agent


def row(performative, sender="ann", receiver="acme", **content):
    parties = {"sender": sender, "receiver": receiver}
    return parties | {"performative": performative, "content": {"id": "r1"} | content}


@asynccontextmanager
async def serving(app):
    """The URL of an ASGI application that runs in this event loop."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        config = uvicorn.Config(app, log_config=None, ws="none", timeout_graceful_shutdown=1)
        server = uvicorn.Server(config)
        done = asyncio.Event()
        server.main_loop = done.wait  # Its own looks for a signal only ten times a second.
        task = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            done.set()
            await task


@contextmanager
def command(*arguments, **options):
    """The process of `inffra serve`, and its URL."""
    line = [*INFFRA, "serve", *map(str, arguments), "--port", "0"]
    with Popen(line, stdout=PIPE, stderr=PIPE, text=True, **options) as process:
        try:
            printed = process.stdout.readline()
            assert " listens on " in printed, process.stderr.read()
            yield process, printed.split()[-1]
        finally:
            process.kill()
