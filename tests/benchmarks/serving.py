"""`inffra serve` with a store and learning on, against a bare a2a-sdk echo server.

Both get the same requests: orders of three messages each, with fresh ids, 20 in flight. The load
comes over plain sockets, so that it is the servers that are measured. They take turns.
"""

import asyncio
import json
import logging
import os
import random
import sys
import time
import uuid
from contextlib import ExitStack, contextmanager
from pathlib import Path
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory

from measuring import show

FRAMES = """
:- use_module(library(inffra)).
frame(sold, [rfq(B,S,json{id:Id, sku:Sku, quantity:N}), private(price(Sku,N,T)),
             quote(S,B,json{id:Id, total:T}), order(B,S,json{id:Id}), ship(S,B,json{id:Id}),
             pay(B,S,json{id:Id, total:T})]).
frame(lost, [rfq(B,S,json{id:Id, sku:Sku, quantity:N}), private(price(Sku,N,T)),
             quote(S,B,json{id:Id, total:T}), decline(B,S,json{id:Id})]).
price(Sku, N, T) :- member(Sku-Cost, [bolt-2.5, nut-1.25, gear-8]), markup(M), T is N * Cost * M.
utility(S, pay(_,S,json{total:T}), T).
"""
MARKUPS = 1.25, 1.5, 2
IN_FLIGHT, ORDERS, TURNS = 20, 300, 5


def echo():
    """The least that the SDK's own way of writing a server allows: one message in reply."""
    from a2a.helpers import new_message
    from a2a.server.agent_execution import AgentExecutor
    from a2a.server.request_handlers import DefaultRequestHandler
    from a2a.server.routes import create_jsonrpc_routes
    from a2a.server.tasks import InMemoryTaskStore
    from a2a.types import AgentCard
    from starlette.applications import Starlette

    from inffra.adapters.a2a import run

    class Echo(AgentExecutor):
        async def execute(self, context, event_queue):
            await event_queue.enqueue_event(new_message(list(context.message.parts)))

        async def cancel(self, context, event_queue):
            raise NotImplementedError

    logging.disable(logging.WARNING)  # It would warn that the card, which is not served, is bare.
    handler = DefaultRequestHandler(Echo(), InMemoryTaskStore(), AgentCard(name="echo"))
    application = Starlette(routes=create_jsonrpc_routes(handler, "/"))
    run(application, on_start=lambda url: print(url, flush=True))


@contextmanager
def server(*arguments):
    with Popen([sys.executable, *arguments], stdout=PIPE, text=True) as process:
        try:
            yield process.pid, int(process.stdout.readline().rpartition(":")[2])
        finally:
            process.terminate()


def cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


async def buy(port, buyer, orders, draws):
    reader, writer = await asyncio.open_connection("127.0.0.1", port)

    async def send(task, performative, content):
        row = {
            "sender": buyer,
            "receiver": "acme",
            "performative": performative,
            "content": content,
        }
        message = {"messageId": uuid.uuid4().hex, "role": "ROLE_USER", "parts": [{"data": row}]}
        params = {"message": message | {"taskId": task.get("id", "")}}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": params})
        writer.write(
            "POST / HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Type: application/json\r\n"
            f"A2A-Version: 1.0\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        length = int(head.partition(b"content-length:")[2].split()[0])
        return json.loads(await reader.readexactly(length))["result"].get("task", {})

    for _ in range(orders):
        id, sku = {"id": uuid.uuid4().hex}, draws.choice(["bolt", "nut", "gear"])
        wanted = {"sku": sku, "quantity": draws.randint(1, 20), "note": "By Friday, please"}
        task = await send({}, "rfq", id | wanted)
        quote = task["status"]["message"]["parts"][0]["data"]["content"] if task else id
        await send(task, "order", id)
        task = await send(task, "pay", quote)
        assert not task or task["status"]["state"] == "TASK_STATE_COMPLETED"
    writer.close()


async def turn(pid, port, draws):
    """The seconds that ORDERS take, by the clock and of the server's CPU."""
    wall, cpu = time.perf_counter(), cpu_seconds(pid)
    await asyncio.gather(
        *(buy(port, f"buyer{each}", ORDERS // IN_FLIGHT, draws) for each in range(IN_FLIGHT))
    )
    return time.perf_counter() - wall, cpu_seconds(pid) - cpu


def measure():
    with TemporaryDirectory() as folder, ExitStack() as stack:

        def serve(name, markups, *options):
            frames = Path(folder, f"{name}.pl")
            frames.write_text(FRAMES + "".join(f"markup({each}).\n" for each in markups))
            line = ["-c", "from inffra.cli import main; main()", "serve", frames, "--agent", "acme"]
            return [*line, "--port", "0", "--seed", "1", "--max-rate", "1e6", *options]

        def store(name):
            return "--store", Path(folder, f"{name}.db")

        lines = {
            "a2a-sdk echo": [__file__, "echo"],
            "inffra serve --store": serve("a", MARKUPS, *store("a")),
            "with one price to quote": serve("b", MARKUPS[:1], *store("b")),
            "with learning off": serve("c", MARKUPS, *store("c"), "--set", "learning=false"),
            "with no store": serve("d", MARKUPS),
        }
        servers = {name: stack.enter_context(server(*line)) for name, line in lines.items()}
        times, draws = {name: [] for name in servers}, random.Random(1)
        for _ in range(TURNS):
            for name, (pid, port) in servers.items():
                times[name].append(asyncio.run(turn(pid, port, draws)))
    figures = {}
    for name in times:
        for index, unit in enumerate(["second", "CPU second"]):
            own, bare = (sum(t[index] for t in times[each]) for each in (name, "a2a-sdk echo"))
            figures[name, f"Requests a {unit}"] = 3 * ORDERS * TURNS / own
            figures[name, f"Share of echo's, a {unit}"] = bare / own
    return figures


if __name__ == "__main__":
    echo() if sys.argv[1:] == ["echo"] else show(measure())
