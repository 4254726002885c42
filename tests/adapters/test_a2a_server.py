"""`inffra serve` and its application, against the SDK's own client."""

import asyncio
import json
import resource
import subprocess
import uuid
from contextlib import asynccontextmanager

import pytest

pytest.importorskip("a2a")

import httpx
from a2a.client import A2AClientError, ClientConfig, create_client
from a2a.helpers import get_data_parts, new_data_part
from a2a.types import (
    CancelTaskRequest,
    GetTaskRequest,
    ListTasksRequest,
    Message,
    Role,
    SendMessageRequest,
    TaskState,
)
from a2a.utils import errors

import inffra
from adapters.servers import INFFRA, ORDERS, command, row, serving, supplier
from inffra.adapters.a2a import app
from inffra.errors import FileError, SettingError
from inffra.files import PROLOG

TOKENS = {"ann": "ann-s3cret", "bob": "bob-s3cret"}
RFQ, ORDER, PAY = row("rfq", sku="bolt"), row("order"), row("pay", total=40)
QUOTE, SHIP = row("quote", "acme", "ann", total=40), row("ship", "acme", "ann")
STOP = {"sender": "acme", "receiver": "ann", "performative": "stop", "content": None}


@asynccontextmanager
async def calling(url, token=None):
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with httpx.AsyncClient(headers=headers) as http:
        yield await create_client(url, ClientConfig(httpx_client=http))


async def send(client, *rows, task=None, id=None):
    parts, id = map(new_data_part, rows), id or uuid.uuid4().hex
    message = Message(message_id=id, task_id=task and task.id, role=Role.ROLE_USER, parts=parts)
    [response] = [each async for each in client.send_message(SendMessageRequest(message=message))]
    return response.task


def status(task):
    state = TaskState.Name(task.status.state).removeprefix("TASK_STATE_").lower()
    return state, get_data_parts(task.status.message.parts)


def body(*rows):
    message = {"messageId": "m", "role": "ROLE_USER", "parts": [{"data": each} for each in rows]}
    request = {"jsonrpc": "2.0", "id": 1, "method": "SendMessage", "params": {"message": message}}
    return json.dumps(request)


def post(http, url, content, **headers):
    usual = {"content-type": "application/json", "a2a-version": "1.0"}
    return http.post(url, content=content, headers=usual | headers)


async def test_a_task_is_a_conversation_and_repeats_change_nothing():
    agent, seen = supplier(), []
    application = app(agent, on_step=lambda step, _: seen.append(step.performative))
    async with serving(application) as url, calling(url) as client:
        task = await send(client, RFQ, id="first")
        assert status(task) == ("input_required", [QUOTE])
        assert await send(client, RFQ, id="first") == task
        assert status(await send(client, ORDER, task=task)) == ("input_required", [SHIP])
        assert status(await client.get_task(GetTaskRequest(id=task.id)))[1] == [SHIP]
        for _ in range(2):
            assert status(await send(client, PAY, task=task, id="last")) == ("completed", [])
        with pytest.raises(errors.UnsupportedOperationError, match="over"):
            await send(client, RFQ, task=task)
        with pytest.raises(errors.UnsupportedOperationError):
            await client.list_tasks(ListTasksRequest())
    assert seen == ["rfq", "quote", "order", "ship", "pay"]
    assert agent.earned(task.id) == 40


async def test_a_task_ends_by_a_misfit_a_cancellation_or_its_deadline():
    async with serving(app(supplier(timeout=0.4))) as url, calling(url) as client:
        assert status(await send(client, RFQ, row("dance"), RFQ)) == ("failed", [QUOTE, STOP])
        request = CancelTaskRequest(id=(await send(client, RFQ)).id)
        assert status(await client.cancel_task(request)) == ("canceled", [])
        with pytest.raises(errors.TaskNotCancelableError):
            await client.cancel_task(request)
        task = await send(client, RFQ)
        while status(task)[0] == "input_required":
            await asyncio.sleep(0.05)
            task = await client.get_task(GetTaskRequest(id=task.id))
        assert status(task) == ("failed", [STOP])


async def test_a_peer_speaks_only_under_its_own_name_and_in_its_own_tasks():
    seen = []
    application = app(supplier(), tokens=TOKENS, on_step=lambda *each: seen.append(each))
    async with (
        serving(application) as url,
        calling(url, TOKENS["ann"]) as ann,
        calling(url, TOKENS["bob"]) as bob,
    ):
        task = await send(ann, RFQ, id="same")
        for token in None, "wrong":
            async with calling(url, token) as stranger:
                with pytest.raises(A2AClientError, match="401"):
                    await send(stranger, ORDER, task=task)
        with pytest.raises(errors.InvalidParamsError, match="'bob' cannot speak under"):
            await send(bob, ORDER, task=task)
        for attempt in (
            send(bob, row("order", "bob"), task=task),
            bob.get_task(GetTaskRequest(id=task.id)),
            bob.cancel_task(CancelTaskRequest(id=task.id)),
        ):
            with pytest.raises(errors.TaskNotFoundError):
                await attempt
        assert len(seen) == 2
        assert (await send(bob, row("rfq", "bob", sku="nut"), id="same")).id != task.id
        assert status(await send(ann, ORDER, task=task)) == ("input_required", [SHIP])


async def test_bad_requests_are_refused_and_change_nothing():
    async def chunks():
        for _ in range(3):
            yield b" " * 1000

    seen = []
    application = app(supplier(), max_body=2000, on_step=lambda *each: seen.append(each))
    async with serving(application) as url, httpx.AsyncClient() as http:
        for code, content, headers in [
            (400, body(RFQ)[:-1], {}),
            (400, "[" * 1900, {}),
            (400, body(row("rfq", sku=float("nan"))), {}),
            (413, body(row("rfq", sku="x" * 2000)), {}),
            (413, chunks(), {}),
            (415, body(RFQ), {"content-type": "text/plain"}),
            (403, body(RFQ), {"host": "shop.example"}),
        ]:
            assert (await post(http, url, content, **headers)).status_code == code
        for cause, content in [
            ("2**53", body(RFQ, row("order", n=2**53 + 1))),
            ("Infinity", body(RFQ, row("order", n=7.5)).replace("7.5", "1e999")),
            ("cannot speak under", body(RFQ, row("order", "bob"))),
            ("not from a peer to acme", body(RFQ, row("order", receiver="zenith"))),
            ("performative", body(RFQ, {"sender": "ann"})),
            ("must be an object", body(RFQ, 3)),
            ("from 1 to", body()),
            ("data part", body("hello").replace('"data"', '"text"')),
        ]:
            assert cause in json.dumps((await post(http, url, content)).json()["error"])
        assert seen == []
        assert "result" in (await post(http, url, body(RFQ))).json()


async def test_a_peer_past_its_rate_does_not_slow_another():
    application = app(supplier(), tokens=TOKENS, max_rate=0.01)
    async with serving(application) as url, httpx.AsyncClient() as http:
        codes = [
            (await post(http, url, body(RFQ), authorization=f"Bearer {TOKENS[peer]}")).status_code
            for peer in ("ann", "ann", "bob")
        ]
    assert codes == [200, 429, 200]


async def test_content_that_a_data_part_would_round_goes_as_text():
    async with serving(app(supplier(price=2**53 + 1))) as url, calling(url) as client:
        [quote] = status(await send(client, RFQ))[1]
    assert inffra.Step.from_json(quote).to_json()["content"] == {"id": "r1", "total": 2**53 + 1}


async def test_the_card_has_a_skill_for_each_way_to_open():
    async with serving(app(supplier(), tokens=TOKENS)) as url, httpx.AsyncClient() as http:
        card = (await http.get(f"{url}/.well-known/agent-card.json")).json()
    [skill] = card["skills"]
    assert (skill["id"], skill["tags"]) == ("rfq", ["bought", "declined"])
    assert [json.loads(each) for each in skill["examples"]] == [
        row("rfq", "<B>", id="<Id>", sku="<_1>")
    ]
    assert card["supportedInterfaces"][0]["url"] == f"{url}/"
    assert "token" in card["securitySchemes"]


def test_only_roles_that_talk_to_the_caller_alone_are_served(prolog):
    for protocol in "brokering", "escrow", "purchase":
        with pytest.raises(FileError, match="frame .*a party other than its caller"):
            app(inffra.Agent("acme", PROLOG / f"inffra/protocols/{protocol}.pl"))
    star = prolog("frame(f, [order(B,S,X), bill(S,B,X), pay(B,K,X), paid(K,B,X)]).")
    app(inffra.Agent("acme", star))
    with pytest.raises(FileError, match="no frame lets a caller open"):
        app(inffra.Agent("acme", prolog("frame(f, [ask(acme,B), tell(B,acme)]).")))


@pytest.mark.parametrize("tokens", [{}, {"ann": ""}, {"ann": 3}, {"ann": "s3cret", "b": "s3cret"}])
def test_unusable_tokens_are_refused(tokens):
    with pytest.raises(SettingError) as error:
        app(supplier(), tokens=tokens)
    assert "s3cret" not in str(error.value)


async def test_the_command_goes_on_after_a_kill_and_a_full_disk_and_stops_cleanly(tmp_path, prolog):
    log, tokens = tmp_path / "log.jsonl", tmp_path / "tokens.toml"
    tokens.write_text('ann = "ann-s3cret"')
    line = [ORDERS, prolog("price(40)."), "--agent", "acme", "--tokens", tokens, "--log", log]
    line += ["--store", tmp_path / "acme.db"]
    with command(*line) as (_, url):
        async with calling(url, TOKENS["ann"]) as client:
            task = await send(client, RFQ, id="first")
    with command(*line) as (process, url):
        async with calling(url, TOKENS["ann"]) as client:
            assert await send(client, RFQ, id="first") == task
            if hasattr(resource, "prlimit"):
                _, most = usual = resource.getrlimit(resource.RLIMIT_FSIZE)
                resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (1, most))
                with pytest.raises(errors.InternalError):
                    await send(client, ORDER, task=task, id="order")
                resource.prlimit(process.pid, resource.RLIMIT_FSIZE, usual)
            assert status(await send(client, ORDER, task=task, id="order"))[1] == [SHIP]
            assert status(await send(client, PAY, task=task))[0] == "completed"
        process.terminate()
        printed = "".join(process.communicate(timeout=20))
    assert process.returncode == 0 and "Traceback" not in printed
    assert "s3cret" not in printed + log.read_text()
    assert [len(steps) for steps in inffra.read_log(log).values()] == [5]
    assert not inffra.check_log(ORDERS, log=log).violations


def test_the_command_refuses_what_is_unsafe_or_missing(tmp_path, process):
    (tmp_path / "tokens.toml").write_text('["s3cret"]\n["s3cret"]\n')
    line = ["serve", ORDERS, "--agent", "acme"]
    for options, cause in [
        (["--host", "192.0.2.1"], "needs --tokens"),
        (["--tokens", tmp_path / "tokens.toml"], "tokens.toml:2: write each peer once"),
    ]:
        done = subprocess.run([*INFFRA, *line, *options], capture_output=True, text=True)
        assert done.returncode == 1 and cause in done.stderr and "s3cret" not in done.stderr
    done = process(f"import sys; sys.modules['a2a'] = None; {INFFRA[-1]}", *line)
    assert done.stderr == "error: this needs a2a-sdk: pip install 'inffra[a2a]'\n"
