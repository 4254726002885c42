"""The A2A client, against our own server and a plain one of the SDK's."""

import asyncio
import random
import socket
import sys
from contextlib import AsyncExitStack, asynccontextmanager

import pytest

pytest.importorskip("a2a")

from a2a.helpers import get_data_parts, new_data_part, new_task_from_user_message, new_text_part
from a2a.server.agent_execution import AgentExecutor
from a2a.server.request_handlers import DefaultRequestHandler
from a2a.server.routes import create_agent_card_routes, create_jsonrpc_routes
from a2a.server.tasks import InMemoryTaskStore, TaskUpdater
from a2a.types import AgentCard, AgentInterface
from starlette.applications import Starlette
from starlette.responses import Response

from adapters.servers import ORDERS, row, serving, supplier
from inffra import Agent
from inffra.adapters.a2a import Client, app
from inffra.errors import InffraError, SettingError

GOAL = "json{id:r1, sku:bolt}"
BOUGHT = ["rfq", "quote", "order", "ship", "pay"]


def buyer(**options):
    return Agent("ann", ORDERS, seed=1, choice="greedy", **options)


def performatives(steps, party=None):
    return [step.performative for step in steps if party in (None, step.sender, step.receiver)]


@asynccontextmanager
async def market(prices, wrap=lambda application: application, **options):
    """The URL of each supplier, and the steps of each task that they have served."""
    tasks = {}

    def note(step, task):
        tasks.setdefault(task, []).append(step)

    async with AsyncExitStack() as stack:
        urls = {}
        for name, price in prices.items():
            application = wrap(app(supplier(name, price), on_step=note, **options))
            urls[name] = await stack.enter_async_context(serving(application))
        yield urls, tasks


def failing(is_lost):
    """Wraps an application, so that a request or else its response may be lost."""

    async def discard(_):
        pass

    def wrap(application):
        async def wrapped(scope, receive, send):
            lost = scope.get("method") == "POST" and is_lost()
            if lost == "response":
                await application(scope, receive, discard)
            await (Response(status_code=503) if lost else application)(scope, receive, send)

        return wrapped

    return wrap


class Plain(AgentExecutor):
    """A supplier that knows nothing of inffra, nor of repeats. It ships once `stocked` is set."""

    def __init__(self, name="acme"):
        self.name, self.heard, self.stocked = name, [], asyncio.Event()

    async def execute(self, context, event_queue):
        if not context.current_task:
            await event_queue.enqueue_event(new_task_from_user_message(context.message))
        updater = TaskUpdater(event_queue, context.task_id, context.context_id)

        def reply(performative, **content):
            part = new_data_part(row(performative, self.name, "ann", **content))
            return updater.new_agent_message([new_text_part("Here you are"), part])

        [heard] = get_data_parts(context.message.parts)
        self.heard.append(heard["performative"])
        if heard["performative"] == "rfq":
            await updater.requires_input(reply("quote", total=40))
        elif heard["performative"] == "order":
            await updater.start_work()
            await self.stocked.wait()
            await updater.requires_input(reply("ship"))
        else:
            await updater.complete()

    async def cancel(self, context, event_queue):
        raise NotImplementedError

    async def until(self, count):
        while len(self.heard) < count:
            await asyncio.sleep(0.01)

    def app(self):
        # The card names a port on which nothing listens. The client takes only the path from it.
        url = "http://127.0.0.1:0/rpc"
        interface = AgentInterface(url=url, protocol_binding="JSONRPC", protocol_version="1.0")
        card = AgentCard(name="plain", supported_interfaces=[interface])
        handler = DefaultRequestHandler(self, InMemoryTaskStore(), card)
        return Starlette(
            routes=[*create_agent_card_routes(card), *create_jsonrpc_routes(handler, "/rpc")]
        )


async def test_one_to_many_with_tokens():
    agent, seen = buyer(), []
    prices = {"acme": 60, "best": 40, "zenith": 50}
    async with market(prices, tokens={"ann": "s3cret"}) as (urls, tasks):
        tokens = dict.fromkeys(urls, "s3cret")
        client = Client(agent, urls, tokens=tokens, on_step=lambda *each: seen.append(each))
        async with client:
            assert await client.resume() == {}
            encounter = await client.converse(list(urls), GOAL, conversation=7)
            again = await client.converse(list(urls), GOAL, conversation=7)
    assert performatives(encounter.steps, "best") == BOUGHT
    assert performatives(encounter.steps, "acme") == ["rfq", "quote", "decline"]
    assert seen == [(step, 7) for step in encounter.steps]
    assert encounter.rewards == again.rewards == {"ann": 60}
    assert (again.steps, len(tasks), agent.unsent()) == ([], 3, [])


async def test_actions_free_turns_and_third_parties_are_carried(prolog):
    frames = prolog(
        """
        frame(f, [order(B,S,X), any_order([[do(S,pack(X))], [address(B,S,home)]]),
                  then(billed(B,S,X))]).
        frame(g, billed(B,S,X), [bill(S,B,X), private(K = bank), pay(B,K,X), paid(K,B,X)]).
        action(_, pack(_), [], []).
        utility(B, paid(_,B,_), 5).
        """
    )
    acme, bank = (app(Agent(name, frames, seed=1)) for name in ("acme", "bank"))
    async with serving(acme) as first, serving(bank) as second:
        agent = Agent("ann", frames, seed=1, timeout=5)
        async with Client(agent, {"acme": first, "bank": second}) as client:
            encounter = await client.converse("acme", "bolt")
    assert sorted(performatives(encounter.steps)[1:3]) == ["address", "do"]
    assert encounter.steps[3:] == [
        "bill(acme,ann,bolt)",
        "pay(ann,bank,bolt)",
        "paid(bank,ann,bolt)",
    ]
    assert encounter.rewards == {"ann": 5}


async def test_many_conversations_at_once_over_a_lossy_network():
    draws = random.Random(1)
    lossy = failing(lambda: draws.choice(["request", "response", None, None, None]))
    async with market({"acme": 40, "zenith": 50}, lossy) as (urls, tasks):
        async with Client(buyer(), urls) as client:
            encounters = await asyncio.gather(*(client.converse(urls, GOAL) for _ in range(15)))
        assert all(performatives(each.steps, "acme") == BOUGHT for each in encounters)
        assert sorted(map(len, tasks.values())) == [3] * 15 + [5] * 15


async def test_a_plain_server_that_answers_late_hears_each_step_once_across_a_restart(tmp_path):
    plain = Plain()
    async with serving(plain.app()) as url:
        with buyer(store=tmp_path / "ann.db") as agent:
            async with Client(agent, {"acme": url}) as client:
                call = asyncio.create_task(client.converse("acme", GOAL, 7))
                await plain.until(2)
                call.cancel()
        with buyer(store=tmp_path / "ann.db") as agent:
            async with Client(agent, {"acme": url}) as client:
                asyncio.get_running_loop().call_later(0.3, plain.stocked.set)
                resumed = await client.resume()
            assert performatives(resumed[7]) == ["order", "ship", "pay"]
            assert (agent.earned(7), plain.heard) == (60, ["rfq", "order", "pay"])


@pytest.mark.parametrize("timeout, patience", [(0.5, 60), (None, 0.5)])
async def test_a_silent_peer_is_stopped(timeout, patience):
    plain = Plain()
    async with serving(plain.app()) as url:
        async with Client(buyer(timeout=timeout), {"acme": url}, patience=patience) as client:
            encounter = await client.converse("acme", GOAL)
        plain.stocked.set()
    assert performatives(encounter.steps) == ["rfq", "quote", "order", "stop"]


async def test_peers_that_are_gone_refuse_or_lie_do_not_hold_up_the_rest(caplog):
    agent = buyer()
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        async with (
            market({"acme": 40}) as (urls, _),
            market({"locked": 10}, tokens={"ann": "right"}) as (locked, _),
            serving(Plain("acme").app()) as liar,
        ):
            urls |= locked | {"liar": liar, "gone": f"http://127.0.0.1:{closed.getsockname()[1]}"}
            async with Client(agent, urls, tokens={"locked": "s3cret"}, patience=1) as client:
                encounter = await client.converse(urls, GOAL)
    assert performatives(encounter.steps, "acme") == BOUGHT
    for peer in "gone", "locked", "liar":
        assert performatives(encounter.steps, peer) == ["rfq", "stop"]
    assert agent.unsent() == []
    assert "401" in caplog.text and "cannot speak under" in caplog.text
    assert "s3cret" not in caplog.text


async def test_a_last_step_that_cannot_be_delivered_waits_for_resume():
    agent, outage = buyer(), []

    def on_step(step, _):
        if step.performative == "ship":
            outage.append("request")

    async with (
        market({"acme": 40}, failing(lambda: outage)) as (urls, tasks),
        Client(agent, urls, on_step=on_step, patience=0.5) as client,
    ):
        await client.converse("acme", GOAL)
        assert [each.step.performative for each in agent.unsent()] == ["pay"]
        outage.clear()
        await client.resume()
    assert [performatives(steps) for steps in tasks.values()] == [BOUGHT]


async def test_mistakes_reach_the_caller():
    def refuse(step, _):
        raise ValueError(step.performative)

    async with market({"acme": 40}) as (urls, tasks):
        client = Client(buyer(), urls, on_step=refuse)
        with pytest.raises(InffraError, match="async with"):
            await client.resume()
        async with client:
            with pytest.raises(SettingError, match="Did you mean 'acme'"):
                await client.converse("acne", GOAL)
            with pytest.raises(ValueError, match="rfq"):
                await client.converse("acme", GOAL)
    assert tasks == {}


BUYER = """
import asyncio, os, sys
from inffra import Agent
from inffra.adapters.a2a import Client

frames, store, moment, acme, zenith = sys.argv[1:]
agent = Agent("ann", frames, store=store, choice="greedy")
calls, delivered = [], agent.delivered

def die_before_delivered(*arguments):
    calls.append(arguments)
    if len(calls) == int(moment):
        os.kill(os.getpid(), 9)
    delivered(*arguments)

async def main():
    async with Client(agent, {"acme": acme, "zenith": zenith}) as client:
        await client.resume()
        for number in range(3):
            await client.converse(["acme", "zenith"], f"json{{id:{number}, sku:bolt}}", number)

agent.delivered = die_before_delivered
asyncio.run(main())
"""


async def test_a_buyer_that_is_killed_pays_each_order_once(tmp_path):
    async with market({"acme": 40, "zenith": 50}) as (urls, tasks):
        for moment, status in (2, -9), (6, -9), (0, 0):
            arguments = ORDERS, tmp_path / "ann.db", str(moment), *urls.values()
            process = await asyncio.create_subprocess_exec(sys.executable, "-c", BUYER, *arguments)
            assert await process.wait() == status
    endings = sorted(map(performatives, tasks.values()))
    assert endings == [["rfq", "quote", "decline"]] * 3 + [BOUGHT] * 3
