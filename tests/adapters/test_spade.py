"""The SPADE behaviour, with plain SPADE agents as its peers, through a real XMPP server."""

import asyncio
import json
import sys
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from subprocess import DEVNULL, PIPE, Popen

import pytest

pytest.importorskip("spade")
pytest.importorskip("pyjabber")

import spade
from cryptography import x509
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from spade.behaviour import CyclicBehaviour
from spade.container import Container
from spade.message import Message

from adapters.servers import ORDERS, supplier
from inffra import Agent
from inffra.adapters.spade import Conversations
from inffra.errors import InffraError, SettingError

# Left alone, pyjabber also listens on the LAN address, and serves web pages on port 9090.
SERVER = """
import asyncio, ssl, sys
from concurrent.futures import ThreadPoolExecutor
import pyjabber.server
from pyjabber.server_parameters import Parameters

pyjabber.server.setup_query_local_ip = lambda: None
pyjabber.server.HttpServer = lambda apps: None
pyjabber.server.ProcessPoolExecutor = ThreadPoolExecutor

async def main():
    server = pyjabber.server.Server(Parameters(
        host="localhost", client_port=0, server_port=0, database_in_memory=True,
        cert_path=sys.argv[1],
    ))
    # It loses data that comes with the end of a TLS 1.3 handshake.
    pyjabber.AppConfig.app_config.ssl_context.maximum_version = ssl.TLSVersion.TLSv1_2
    task = asyncio.create_task(server.start())
    await server.ready.wait()
    sockets = *server._client_listener.sockets, *server._server_listener.sockets
    assert {each.getsockname()[0] for each in sockets} == {"127.0.0.1"} and not server._http_server
    print("port", sockets[0].getsockname()[1], flush=True)
    await task

asyncio.run(main())
"""


def certify(folder):
    key = ec.generate_private_key(ec.SECP256R1())
    name, now = x509.Name.from_rfc4514_string("CN=localhost"), datetime.now(UTC)
    draft = x509.CertificateBuilder(name, name, key.public_key(), 1, now, now + timedelta(days=1))
    secret = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    (folder / "localhost_key.pem").write_bytes(secret)
    (folder / "localhost_cert.pem").write_bytes(
        draft.sign(key, SHA256()).public_bytes(Encoding.PEM)
    )


@pytest.fixture
def port(tmp_path):
    certify(tmp_path)
    line = [sys.executable, "-c", SERVER, tmp_path]
    with Popen(line, cwd=tmp_path, stdout=PIPE, stderr=DEVNULL, text=True) as process:
        try:
            yield next(int(each.split()[1]) for each in process.stdout if each.startswith("port"))
        finally:
            process.kill()


class Plain(CyclicBehaviour):
    """Keeps what it is sent, and says what the test tells it to."""

    async def run(self):
        await asyncio.sleep(0.05)

    async def say(self, to, performative, body, **metadata):
        metadata = {"performative": performative, "language": "json"} | metadata
        await self.send(Message(f"{to}@localhost", body=body, thread="t1", metadata=metadata))

    async def next(self):
        message = await self.receive(timeout=10)
        assert not message.sent  # Without XMPP, it would be the very object that was sent.
        return message


@asynccontextmanager
async def online(port, **behaviours):
    """A SPADE agent for each behaviour. Outside the container, they can only meet through XMPP."""
    policy = asyncio.get_event_loop_policy()
    Container().reset()
    agents = [spade.agent.Agent(f"{name}@localhost", "password", port) for name in behaviours]
    try:
        for agent, behaviour in zip(agents, behaviours.values(), strict=True):
            agent.container.unregister(agent.jid)
            agent.add_behaviour(behaviour)
            await agent.start()
            await agent.client.get_roster()  # By its answer, the server has the agent's presence.
        yield
    finally:
        await asyncio.gather(*(agent.stop() for agent in agents))
        asyncio.set_event_loop_policy(policy)


def said(message):
    return message.get_metadata("performative"), message.thread, json.loads(message.body)


async def test_it_answers_a_plain_agent_and_refuses_bad_input(port):
    agent, ann, eve, seen = supplier(), Plain(), Plain(), []
    acme = Conversations(
        agent, {"ann": "ann@localhost"}, language="json", on_step=lambda *each: seen.append(each)
    )
    async with online(port, acme=acme, ann=ann, eve=eve):
        quotes = []
        for _ in range(2):
            await ann.say("acme", "rfq", '{"id": "r<1>", "sku": "é"}', **{"reply-with": "m1"})
            quotes.append(await ann.next())
        assert said(quotes[0]) == ("quote", "t1", {"id": "r<1>", "total": 40})
        assert quotes[0] == quotes[1]
        await eve.say("acme", "order", '{"id": "r<1>"}', sender="ann")
        for body, language in ("{", "json"), ("[NaN]", "json"), ("f(", "prolog"), ("x", "sl"):
            await ann.say("acme", "order", body, language=language)
            assert (await ann.next()).get_metadata("performative") == "not-understood"
        assert len(seen) == 2
        await ann.say("acme", "order", "json{id:'r<1>'}", language="prolog")
        assert said(await ann.next()) == ("ship", "t1", {"id": "r<1>"})
        assert [step.sender for step, _ in seen] == ["ann", "acme"] * 2
        assert eve.mailbox_size() == 0


async def test_it_opens_awaits_the_end_and_keeps_deadlines(port, prolog):
    frames = prolog(
        """
        frame(f, [request(A,B,X), agree(B,A,X), inform(B,A,X), thanks(A,B)]).
        utility(A, inform(_,A,_), 5).
        """
    )
    ann, bob = Conversations(Agent("ann", frames, timeout=1)), Plain()
    with pytest.raises(InffraError, match="start"):
        await ann.converse("bob@localhost")
    async with online(port, ann=ann, bob=bob):
        with pytest.raises(SettingError, match="not a JID"):
            await ann.converse("bob")
        call = asyncio.create_task(ann.converse("bob@localhost", "time(paris)"))
        request = await bob.next()
        assert (request.body, request.get_metadata("language")) == ("time(paris)", "prolog")
        for performative in "agree", "inform":
            reply = request.make_reply()
            reply.set_metadata("performative", performative)
            await bob.send(reply)
        assert (await bob.next()).get_metadata("performative") == "thanks"
        assert (await call).steps[-1] == "thanks(ann,'bob@localhost')"
        assert (await call).rewards == {"ann": 5}

        unanswered = await ann.converse("bob@localhost", "time(rome)", "t2")
        heard = [(await bob.next()).get_metadata("performative") for _ in range(2)]
        assert heard == [step.performative for step in unanswered.steps] == ["request", "stop"]


async def test_one_to_many_between_behaviours(port):
    prices = {"acme": 50, "zenith": 40}
    suppliers = {
        name: Conversations(supplier(name, price), {"ann": "ann@localhost"})
        for name, price in prices.items()
    }
    jids = {name: f"{name}@localhost" for name in prices}
    ann = Conversations(Agent("ann", ORDERS, choice="greedy"), jids, language="json")
    async with online(port, ann=ann, **suppliers):
        encounter = await ann.converse(jids, "json{id:r1, sku:bolt}")
    assert (encounter.steps[-1].receiver, encounter.rewards) == ("zenith", {"ann": 60})
