"""The monitor: its verdicts and reasons, and its agreement with agents, logs and its schemas."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from jsonschema import Draft202012Validator

import inffra
from inffra import Agent, InffraError, Monitor, Step
from inffra.protocol import monitor as monitor_module

BUY = """
frame(buy, [{sku(Sku), between(1, 50, Qty)}, rfq(B,S,json{id:Id, sku:Sku, qty:Qty}),
            quote(S,B,json{id:Id, total:T}), {T =< 500}, private(affords(B,T)),
            order(B,S,json{id:Id})]).
sku(pen). sku(ink).
"""
BUDGET = ":- dynamic budget/2. affords(B, T) :- budget(B, Most), T =< Most."
HAGGLE = """
frame(open, [{integer(X)}, offer(A,B,X), then(offered(A,B,X,1))]).
frame(raise, offered(A,B,X,N), [{N < 4, M is N + 1}, offer(B,A,Y), {Y > X},
                                then(offered(B,A,Y,M))]).
frame(take, offered(A,B,X,_), [{X =< 5}, accept(B,A,X), {memberchk(How, [cash, card])},
                               pay(A,B,by(How,X))]).
frame(quit, offered(A,B,_,_), [quit(B,A)]).
"""
GIVE = """
frame(give, [ask(A,B), do(B, give(_, A))]).
:- dynamic has/2.
has(bob, pen).
action(A, give(X, B), [has(A, X)], [-has(A, X), +has(B, X)]).
"""
RFQ = "rfq(b,s,json{id:7,sku:pen,qty:2})"


def library(name):
    return f":- use_module(library(inffra/protocols/{name}))."


def quote(total):
    return f"quote(s,b,json{{id:7,total:{total}}})"


def row(sender, receiver, performative, content=None):
    return {
        "sender": sender,
        "receiver": receiver,
        "performative": performative,
        "content": content,
    }


def after(monitor, *steps, conversation=None):
    for step in steps:
        verdict = monitor.submit(step, conversation)
        assert verdict.ok and verdict, (step, verdict)
    return monitor


def test_a_conversation_of_rows_text_and_steps(prolog):
    monitor = Monitor(prolog(BUY))
    assert monitor.allowed("b") == ["rfq(b,S,json{id:Id,qty:Qty,sku:Sku})"]
    after(monitor, row("b", "s", "rfq", {"id": 7, "sku": "pen", "qty": 2, "note": "soon"}))
    assert (monitor.allowed("b"), monitor.allowed("s")) == ([], ["quote(s,b,json{id:7,total:T})"])
    assert not after(monitor, quote(500)).finished()
    assert after(monitor, Step("order(b,s,json{id:7})")).finished()
    assert not monitor.finished("another")


@pytest.mark.parametrize(
    ("before", "step", "reason"),
    [
        ([], "rfq(b,s,json{id:7,sku:pen})", "rfq lacks the field qty"),
        ([], "rfq(b,s,json{id:7,sku:cup,qty:1})", "{sku(Sku)} of frame buy, where Sku (the field"),
        ([], "rfq(b,b,json{id:7,sku:pen,qty:1})", "b cannot send a message to itself"),
        ([], "hello(b,s)", "b may not send hello now, only rfq"),
        ([RFQ], "quote(s,b,json{id:8,total:1})", "the field id of quote must be 7, not 8"),
        ([RFQ], "quote(s,b,3)", "the content of quote must be an object with id and total, not 3"),
        ([RFQ], "quote(s,b)", "quote needs content"),
        ([RFQ], "quote(s,c,json{id:7,total:1})", "quote must go to b, not to c"),
        ([RFQ], "quote(c,b,json{id:7,total:1})", "c has no part in this conversation"),
        ([RFQ], "order(b,s,json{id:7})", "it is the turn of s, so b must wait"),
        ([RFQ, quote(501)], "order(b,s,json{id:7})", "where T (the field total) is 501"),
        ([RFQ, quote("free")], "order(b,s,json{id:7})", "where T (the field total) is free"),
        ([RFQ, quote("9^9^9")], "order(b,s,json{id:7})", "since it needs a plain number"),
        ([RFQ, "stop(s,b)"], quote(1), "the conversation is over, since s has sent stop"),
        ([RFQ], "quote(s,b", "cannot read"),
        ([RFQ], "quote(s,b,X)", "quote(s,b,X)"),
        ([RFQ], {"performative": "quote"}, 'a row needs a "sender"'),
        ([RFQ], row("s", "b", "quote", {"total": float("nan")}), "'total' is nan"),
        ([RFQ], row("s", "b", "quote", ["x" * 100_000]), "larger than"),
        ([RFQ], None, "a step must be a row or Prolog text"),
    ],
)
def test_a_refusal_has_a_reason_and_changes_nothing(prolog, before, step, reason):
    monitor = after(Monitor(prolog(BUY)), *before)
    allowed = monitor.allowed("b") + monitor.allowed("s")
    verdict = monitor.submit(step)
    assert not verdict and reason in verdict.reason
    assert monitor.allowed("b") + monitor.allowed("s") == allowed
    assert not before or list(verdict.expected) == allowed


def test_an_object_that_a_variable_holds_must_come_back_as_it_was(prolog):
    monitor = Monitor(prolog("frame(f, [ask(A,B,X), echo(B,A,json{item:X})])."))
    verdict = after(monitor, "ask(a,b,json{n:1})").submit("echo(b,a,json{item:json{n:1,z:2}})")
    assert verdict.reason.startswith("the field item of echo must be json{n:1}, not ")
    assert monitor.schema("b")["properties"]["content"]["properties"] == {
        "item": {"const": {"n": 1}}
    }


def test_guards_on_both_sides_of_a_then(prolog):
    monitor = after(Monitor(prolog(HAGGLE)), "offer(a,b,1)", "offer(b,a,3)")
    assert monitor.submit("offer(a,b,2)").reason == (
        "offer from a breaks the guard {Y>X} of frame raise, where Y is 2 and X is 3"
    )
    after(monitor, "offer(a,b,4)", "offer(b,a,6)")
    assert "{N<4}" in monitor.submit("offer(a,b,7)").reason
    assert monitor.allowed("a") == ["quit(a,b)"]


def test_a_private_guard_counts_if_the_files_define_it(prolog):
    order = "order(b,s,json{id:7})"
    after(Monitor(prolog(BUY)), RFQ, quote(300), order)
    monitor = after(Monitor(prolog(BUY), prolog(BUDGET)), RFQ, quote(300))
    assert "since budget(b,_) fails" in monitor.submit(order).reason
    monitor.tell("budget(b, 200)")
    assert "since 300=<200 fails" in monitor.submit(order).reason
    monitor.tell("budget(b, 300)")
    after(monitor, order)


def test_a_reason_names_the_guard_that_ruled_out_a_frame_earlier(prolog):
    path = prolog("""
        frame(cheap, [quote(S,B,T), {T =< 150}, then(cheap(S,B))]).
        frame(buy, cheap(S,B), [order(B,S)]).
        frame(decline, [quote(S,B,_), decline(B,S)]).
    """)
    assert after(Monitor(path), "quote(s,b,200)").submit("order(b,s)").reason == (
        "order is ruled out, as the earlier quote from s breaks the guard {T=<150} of frame cheap, "
        "where T is 200"
    )


def test_what_a_standard_protocol_declares_counts_from_its_first_fact_on(prolog):
    monitor = after(Monitor(prolog(library("request"))), "request(a,b,tea)", "agree(b,a,tea)")
    done, failed = "'inform-done'(b,a,tea)", "failure(b,a,tea)"
    assert monitor.allowed("b") == [done, failed]
    monitor.tell("can_do(b, tea)")
    assert monitor.allowed("b") == [done] and not monitor.submit(failed)
    monitor.forget("can_do(_, _)")
    assert monitor.allowed("b") == [failed] and not monitor.submit(done)


def test_an_action_needs_its_preconditions_and_has_its_effects(prolog):
    monitor = after(Monitor(prolog(GIVE)), "ask(ann,bob)")
    assert monitor.schema("bob")["properties"]["content"] == {"const": "give(pen,ann)"}
    assert "precondition has(bob,cup) fails" in monitor.submit("do(bob,give(cup,ann))").reason
    assert not monitor.submit("do(bob,give(pen,ann))", "not asked")
    after(monitor, "do(bob,give(pen,ann))")
    after(monitor, "ask(cy,bob)", "ask(cy,ann)", conversation=2)
    assert (monitor.allowed("bob", 2), monitor.allowed("ann", 2)) == ([], ["do(ann,give(_1,cy))"])


def test_an_action_is_refused_if_its_content_would_be_computed(prolog):
    path = prolog("frame(f, [do(_, pay(_))]). action(_, pay(X), [X < 5], []).")
    assert "arithmetic" in Monitor(path).submit("do(a,pay(9^9^9))").reason


def test_a_contract_net_gathers_and_awards_once(prolog):
    monitor = after(Monitor(prolog(library("contract_net"))), "cfp(m,a,t)", "cfp(m,b,t)")
    assert monitor.allowed("m") == ["cfp(m,B,T)"]
    after(monitor, "cfp(m,c,t)", "propose(a,m,3)", "propose(b,m,4)")
    award = "'accept-proposal'(m,a,3)"
    assert monitor.submit(award).reason == "m must first hear from c, or send stop"
    after(monitor, "stop(m,c)", award)
    assert "said('accept-proposal'" in monitor.submit("'accept-proposal'(m,b,4)").reason
    assert monitor.allowed("m") == ["'reject-proposal'(m,b,4)"]
    assert not after(monitor, "'reject-proposal'(m,b,4)").finished()
    assert after(monitor, "'inform-done'(a,m,job(t,3))").finished()


def test_a_step_may_be_early_only_if_its_sender_need_not_see_the_missing_ones(prolog):
    path = prolog("frame(f, [order(B,S), ship(S,C), {N < 3}, note(B,S,N), paid(C,S), bye(S,B)]).")
    monitor = after(Monitor(path), "order(b,s)")
    assert monitor.allowed("b") == ["note(b,s,N)"]
    assert not monitor.submit("paid(c,s)") and "{N<3}" in monitor.submit("note(b,s,3)").reason
    after(monitor, "note(b,s,1)")
    assert not monitor.submit("note(b,s,1)") and monitor.allowed("b") == []
    assert after(monitor, "ship(s,c)", "paid(c,s)", "bye(s,b)").finished()


def test_steps_may_cross_where_either_party_may_move(prolog):
    monitor = Monitor(prolog(library("subscribe")))
    after(monitor, "subscribe(s,p,t)", "agree(p,s,t)", "inform(p,s,item(1,x))", "cancel(s,p,t)")
    assert not monitor.submit("inform(p,s,item(3,x))")
    after(monitor, "inform(p,s,item(2,x))", "inform(p,s,item(3,x))", "'inform-done'(p,s,t)")
    assert monitor.finished() and not monitor.submit("inform(p,s,item(4,x))")


def test_conversations_are_bounded(prolog, monkeypatch):
    monkeypatch.setattr(monitor_module, "_MOST_FINISHED", 2)
    monitor = Monitor(prolog(HAGGLE), max_conversations=3)
    for number in range(5):
        after(monitor, "offer(a,b,1)", "quit(b,a)", conversation=number)
    assert [monitor.finished(number) for number in range(5)] == [False] * 3 + [True] * 2
    for number in range(5):
        after(monitor, f"offer(a,b,{number})", conversation=str(number))
    kept = [monitor.submit(f"accept(b,a,{number})", str(number)).ok for number in range(5)]
    assert kept == [False] * 2 + [True] * 3


def test_threads_share_a_monitor_until_it_is_closed(prolog):
    with Monitor(prolog(HAGGLE)) as monitor, ThreadPoolExecutor(4) as pool:
        verdicts = pool.map(lambda n: monitor.submit("offer(a,b,1)", n // 4).ok, range(400))
        assert sum(verdicts) == 100
    with pytest.raises(InffraError, match="closed"):
        monitor.submit("quit(b,a)", 1)


def test_a_schema_states_constants_keys_bounds_and_tables(prolog):
    monitor = Monitor(prolog(BUY))
    content = monitor.schema("b")["properties"]["content"]
    assert content["properties"] == {
        "id": {},
        "qty": {"type": "integer", "minimum": 1, "maximum": 50},
        "sku": {"enum": ["pen", "ink"]},
    }
    assert content["required"] == ["id", "qty", "sku"]
    content = after(monitor, RFQ).schema("s")["properties"]["content"]
    assert content["properties"] == {"id": {"const": 7}, "total": {}}


def test_a_schema_looks_into_rules(prolog):
    monitor = Monitor(prolog("frame(f, [private(affords(B,T)), bid(B,_,json{total:T})]).", BUDGET))
    monitor.tell("budget(b, 200)")
    total = monitor.schema("b")["properties"]["content"]["properties"]["total"]
    assert (total["type"], total["maximum"]) == ("number", 200)


SMALL = [0, 1, 3, 5, 6, 2.5, 51, 501, 1e200, "pen", "ink", "cup", "3", "Up (", True, [1], {}]
TEXTS = ["by(cash,1)", "by(card,3)", "by(gold,1)", "give(pen,a)", "job(pen,1)", "parcel(pen,a)"]


def random_row(rng, performatives, parties):
    fields = {key: rng.choice(SMALL) for key in ("id", "total") if rng.random() < 0.9}
    fields |= {"id": 1} if rng.random() < 0.7 else {}
    fields |= {"sku": rng.choice(SMALL[8:12]), "qty": rng.choice(SMALL[:7])}
    content = rng.choice([None, fields, rng.choice(SMALL), rng.choice(SMALL), rng.choice(TEXTS)])
    return row(*rng.choices(parties, k=2), rng.choice(performatives), content)


@pytest.mark.parametrize(
    ("frames", "performatives"),
    [
        (BUY, "rfq quote order"),
        (HAGGLE, "offer accept pay quit"),
        (library("contract_net"), "cfp propose refuse accept-proposal reject-proposal failure"),
        (library("purchase"), "order ship deliver lost pay refuse"),
    ],
    ids=["json", "loop", "many", "roles"],
)
def test_submit_accepts_what_the_schema_admits(prolog, frames, performatives):
    monitor, rng, admitted = Monitor(prolog(frames)), random.Random(0), 0
    Draft202012Validator.check_schema(monitor.schema("a"))
    for conversation in range(15):
        for _ in range(6):
            schemas = {party: monitor.schema(party, conversation) for party in "abc"}
            assert all(schema["type"] == "object" for schema in schemas.values())
            rows = (random_row(rng, performatives.split(), "abc") for _ in range(150))
            for each in rows:
                if Draft202012Validator(schemas[each["sender"]]).is_valid(each):
                    admitted += 1
                    after(monitor, each, conversation=conversation)
                    break
    assert admitted >= 15


def random_step(rng):
    sender, receiver = rng.sample("ab", 2)
    value = rng.choice([1, 2, 3, 4, 5, 6, 7, "free", "1+1"])
    return rng.choice(
        [f"offer({sender},{receiver},{value})"] * 4
        + [f"accept({sender},{receiver},{value})"] * 4
        + [f"pay({sender},{receiver},by({how},{value}))" for how in ("cash", "card", "gold")]
        + [f"quit({sender},{receiver})"]
    )


def test_it_agrees_with_the_log_checker(prolog):
    path, rng = prolog(HAGGLE), random.Random(0)
    monitor, talks, wrong = Monitor(path), {}, {}
    for conversation in range(60):
        steps = []
        for attempt in range(30):
            step = rng.choice(["stop(a,b)", "stop(b,a)"]) if attempt == 25 else random_step(rng)
            name = f"{conversation}.{attempt}"
            talks[name] = [*steps, step]
            if monitor.submit(step, conversation):
                steps.append(step)
            else:
                wrong[name] = len(steps) + 1
    violations = inffra.check_log(path, log=talks).violations
    assert {each.conversation: each.step for each in violations if each.found} == wrong
    assert len(talks) - len(wrong) > 150


def test_it_agrees_with_an_agent_that_hears_the_steps(prolog):
    path, rng = prolog(HAGGLE, "utility(_, _, 1)."), random.Random(0)
    monitor, agent, verdicts = Monitor(path), Agent("b", path, seed=0), []
    for conversation in range(150):
        heard = set()
        while not monitor.finished(conversation):
            step = Step(random_step(rng))
            due = {each.partition("(")[0] for each in monitor.allowed("a", conversation)}
            if step.sender != "a" or step.performative not in {*due, "offer"} or step in heard:
                continue
            heard.add(step)
            replies = agent.hear(step, conversation)
            verdicts.append(monitor.submit(step, conversation).ok)
            assert verdicts[-1] == ("stop(b,a)" not in replies), step
            if not verdicts[-1]:
                break
            after(monitor, *replies, conversation=conversation)
    assert min(verdicts.count(True), verdicts.count(False)) > 30
