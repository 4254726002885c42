"""JSON content: what objects match, and what an agent learns from their fields."""

import random
import subprocess
import sys
import uuid

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inffra
from inffra import Agent, Step, Term


@pytest.fixture
def write(tmp_path):
    def written(text):
        path = tmp_path / f"frames{len(list(tmp_path.iterdir()))}.pl"
        path.write_text(":- use_module(library(inffra)).\n" + text, encoding="utf-8")
        return path

    return written


def step(performative, sender, receiver, content=None):
    row = {"performative": performative, "sender": sender, "receiver": receiver}
    return Step.from_json(row | {"content": content})


def contents(steps):
    return [(each.performative, each.to_json()["content"]) for each in steps]


def noise(rng):
    """What a service adds to each message."""
    fresh = str(uuid.UUID(int=rng.getrandbits(128)))
    return {"trace": fresh, "note": f"Dear {fresh[:6]}, " * 120, "at": 1.7e9 + 1e6 * rng.random()}


BUY = """
frame(buy,  [rfq(B,S,json{id:Id, sku:Sku}), quote(S,B,json{id:Id, total:T}), {T =< 500},
             order(B,S,json{id:Id})]).
frame(pass, [rfq(B,S,json{id:Id, sku:_}), quote(S,B,json{id:Id}), reject(B,S,json{id:Id})]).
utility(B, order(B,_,_), 10).
"""
RFQ = {"id": "r1", "sku": "A-1"}


@pytest.mark.parametrize("model", ["learned", "paper"])
@pytest.mark.parametrize(
    ("quote", "reply"),
    [
        ({"id": "r1", "total": 90.5, "buyer": "e", "pi": [1], "x#": "y"}, "order"),
        ({"id": "r1", "total": 501}, "reject"),
        ({"id": "r1"}, "reject"),
        ({"id": "r2", "total": 90}, "stop"),
        ({"total": 90}, "stop"),
        *(({"id": "r1", "total": bad}, "stop") for bad in ["e", "2027-01-04", None, {}, ["a"]]),
    ],
)
def test_an_object_fits_if_it_has_the_keys_of_the_pattern(write, model, quote, reply):
    buyer = Agent("buyer", write(BUY), seed=1, peer_model=model, learning=False, choice="greedy")
    assert contents(buyer.open("s", goal=Term.from_json(RFQ))) == [("rfq", RFQ)]
    assert [each.performative for each in buyer.hear(step("quote", "s", "buyer", quote))] == [reply]


@pytest.mark.parametrize("model", ["learned", "paper"])
def test_a_goal_gives_some_fields_and_guards_the_others(write, model):
    frames = write("""
        frame(sell, [{member(P, [1,2])}, offer(S,B,json{id:Id, terms:json{price:P}}), ok(B,S,Id)]).
        utility(S, offer(S,_,json{terms:json{price:P}}), P).
    """)
    seller = Agent("s", frames, seed=1, peer_model=model, learning=False, choice="greedy")
    goal = Term.from_json({"id": 7, "note": "Hi", "terms": {"days": 3}})
    offer = {"id": 7, "note": "Hi", "terms": {"days": 3, "price": 2}}
    assert contents(seller.open("b", goal=goal)) == [("offer", offer)]


@pytest.mark.parametrize(("echo", "reply"), [({}, "thanks"), ({"b": 2}, "stop")])
def test_an_object_in_a_variable_is_sent_whole_and_must_come_back_whole(write, echo, reply):
    frames = write("""
        frame(f, [ask(A,B,json{item:I}), {get_dict(a, I, 1)}, ok(B,A,I), then(asked(A,B,I))]).
        frame(g, asked(A,B,I), [again(A,B,json{item:I}), thanks(B,A)]).
        frame(h, asked(A,B,json{a:2}), [again(A,B,_), never(B,A)]).
        utility(b, thanks(_,_), 1).
    """)
    agent, item = Agent("b", frames, seed=1), {"a": 1, "z": [None, {}]}
    assert contents(agent.hear(step("ask", "a", "b", {"item": item, "n": 1}))) == [("ok", item)]
    (answer,) = agent.hear(step("again", "a", "b", {"item": item | echo, "n": 2}))
    assert answer.performative == reply


def test_situations_actions_features_and_said_match_by_keys(write, tmp_path):
    frames = write("""
        :- dynamic stock/1, shipped/1.
        frame(f, [order(B,S,Order), then(ordered(B,S,Order))]).
        frame(g, ordered(B,S,json{sku:Sku}), [{said(order(_,_,json{to:json{city:City}}))},
                                              do(S, ship(json{sku:Sku, city:City, by:"Air"}))]).
        action(_, ship(json{sku:Sku}), [stock(Sku)], [+shipped(Sku)]).
        stock(a).
        utility(s, do(s, ship(json{by:"Air"})), 5) :- !.
        utility(s, do(s, _), -50).
        feature(_, _, order(_,_,json{to:json{city:City}}), town(City)).
    """)
    assert all("Order" in str(each) for each in inffra.check(frames))
    seller = Agent("s", frames, seed=1)
    order = {"sku": "a", "qty": 1, "to": {"city": "Oslo", "zip": "1"}}
    shipment = "do(s,ship(json{by:'Air',city:'Oslo',sku:a}))"
    assert seller.hear(step("order", "b", "s", order)) == [shipment]
    assert seller.query("shipped(X)") == [{"X": "a"}]
    assert seller.query("feature(_, _, order(a,b,json{n:1, to:json{city:c, n:2}}), F)")


def test_a_whole_number_that_was_computed_as_a_float_survives_json(write):
    frames = write("""
        frame(f, [ask(B,S,json{qty:Q}), {T is Q * 1.5}, bill(S,B,json{total:T}),
                  pay(B,S,json{total:T}), thanks(S,B)]).
        utility(_, thanks(_,_), 1).
    """)
    buyer, seller = (Agent(name, frames, seed=1) for name in "bs")
    steps = buyer.open("s", goal=Term.from_json({"qty": 2}))
    for hearer in seller, buyer, seller:
        steps = hearer.hear(Step.from_json(steps[0].to_json()))
    assert steps == ["thanks(s,b)"]


def test_it_learns_which_supplier_delivers_from_a_field_that_no_pattern_lists(write):
    frames = write("""
        frame(buy,  [quote(S,B,json{id:Id}), order(B,S,json{id:Id}), shipped(S,B,json{id:Id})]).
        frame(lost, [quote(S,B,json{id:Id}), order(B,S,json{id:Id}), sorry(S,B,json{id:Id})]).
        frame(pass, [quote(S,B,json{id:Id}), reject(B,S)]).
        utility(B, order(B,_,_), -5).
        utility(B, shipped(_,B,_), 10).
    """)
    buyer, rng, right = Agent("b", frames, seed=1), random.Random(1), []
    for number in range(120):
        supplier, depot = rng.choice(["s1", "s2", "s3"]), rng.choice(["north", "south"])
        lines = [{"sku": f"k{rng.random()}", "qty": 1}] * 40
        quote = {"id": number, "lines": lines, "ship": {"depot": depot}, **noise(rng)}
        (reply,) = buyer.hear(step("quote", supplier, "b", quote))
        delivers = (depot == "north") != (supplier == "s3")
        if reply.performative == "order":
            outcome = "shipped" if delivers else "sorry"
            buyer.hear(step(outcome, supplier, "b", {"id": number, **noise(rng)}))
        right.append(delivers == (reply.performative == "order"))
    assert sum(right[-40:]) >= 36
    buyer.hear(step("quote", "s1", "b", {"id": 0, "ship": {"depot": "north"}}))
    assert "ship.depot" in str(buyer.explain())


def test_looking_ahead_does_without_the_timestamps_that_real_replies_have(write):
    frames = write("""
        frame(buy,  [rfq(B,S,json{id:Id}), quote(S,B,json{id:Id}), order(B,S), shipped(S,B)]).
        frame(lost, [rfq(B,S,json{id:Id}), quote(S,B,json{id:Id}), order(B,S), sorry(S,B)]).
        utility(B, order(B,_), -2).
        utility(B, shipped(_,B), 10).
    """)
    buyer, rng, right = Agent("b", frames, seed=1), random.Random(1), []
    for number in range(100):
        kind = rng.choice(["bolt", "nut"])
        goal = {"id": f"r{number}", "item": {"kind": kind}, **noise(rng)}
        supplier = buyer.choose(["bolt", "nut", "neither"], goal=goal)
        right.append(supplier == kind)
        if supplier and buyer.open(supplier, goal=goal):
            buyer.hear(step("quote", supplier, "b", {"id": goal["id"], **noise(rng)}))
            buyer.hear(step("shipped" if right[-1] else "sorry", supplier, "b"))
    assert sum(right[-30:]) >= 27


def test_a_field_that_a_rule_needs_and_the_peer_leaves_out_gets_stop(write):
    buyer = Agent("b", write(BUY + "utility(_, quote(_,_,Q), U) :- U = Q.eta."), seed=1)
    buyer.open("s", goal=RFQ)
    assert buyer.hear(step("quote", "s", "b", {"id": "r1", "total": 1})) == ["stop(b,s)"]


def test_a_seller_finds_the_best_price_inside_an_object(write):
    frames = write("""
        frame(deal, [{between(1, 20, P)}, offer(S,B,json{id:Id, terms:json{price:P}}),
                     accept(B,S,json{id:Id, price:P})]).
        frame(none, [offer(S,B,json{id:Id, terms:_}), reject(B,S,json{id:Id})]).
        utility(S, accept(_,S,json{price:P}), P).
    """)
    seller, rng, earned = Agent("s", frames, seed=1), random.Random(1), []
    for number in range(60):
        (offer,) = seller.open("b", goal=Term.from_json({"id": number, **noise(rng)}))
        price = offer.to_json()["content"]["terms"]["price"]
        answer = {"id": number, "price": price, **noise(rng)}
        seller.hear(step("accept" if price <= 13 else "reject", "b", "s", answer))
        earned.append(price if price <= 13 else 0)
    assert sum(earned[-20:]) >= 20 * 11


@pytest.mark.parametrize(
    "utility",
    [
        "utility(B, report(_,B,json{yield:Y}), Y).",
        "utility(B, report(_,B,R), Y) :- get_dict(yield, R, Y).",
        "utility(B, report(_,B,R), Y) :- Y = R.yield.",
        "utility(B, report(_,B,json{yield:Y}), Y). utility(B, report(_,B,_), 1).",
    ],
)
@pytest.mark.parametrize("ending", ["", ", thanks(B,S,json{ref:Ref})"])
def test_a_utility_that_needs_an_unlisted_field_is_learned(write, utility, ending):
    frames = write(f"""
        frame(f, [{{member(C, [rye,oats,corn])}}, sow(B,S,json{{crop:C}}),
                  report(S,B,json{{crop:C{", ref:Ref" if ending else ""}}}){ending}]).
        {utility}
    """)
    farmer, rng, sown = Agent("b", frames, seed=1), random.Random(1), []
    for number in range(30):
        for sowing in farmer.open("s"):
            sown.append(crop := sowing.to_json()["content"]["crop"])
            report = {"crop": crop, "ref": f"r{number}", "yield": 9 if crop == "oats" else 1}
            farmer.hear(step("report", "s", "b", report | noise(rng)))
    assert len(sown) >= 25 and sown[-10:].count("oats") >= 9


def test_a_utility_in_python_may_read_any_field(write):
    def utility(paths):
        def worth(each):
            return each.to_json()["content"]["yield"] if each.performative == "report" else 0

        return [list(map(worth, path)) for path in paths]

    frames = write("frame(f, [{member(C, [rye,oats])}, sow(B,S,C), report(S,B,json{crop:C})]).")
    farmer, sown = Agent("b", frames, seed=1, utility=utility), []
    for _ in range(20):
        for sowing in farmer.open("s"):
            sown.append(crop := sowing.content)
            farmer.hear(step("report", "s", "b", {"crop": crop, "yield": 9 ** (crop == "oats")}))
    assert sown[-8:] == ["oats"] * 8


def test_a_peers_action_may_need_a_field_that_the_frame_does_not_list(write):
    frames = write("""
        :- dynamic got/1.
        frame(f, [order(B,S,json{id:Id}), do(S, ship(json{id:Id}))]).
        action(_, ship(json{qty:Q}), [Q > 0], [+got(Q)]).
        utility(b, do(_, ship(_)), 1).
    """)
    buyer = Agent("b", frames, seed=1)
    assert buyer.open("s", goal=Term.from_json({"id": 1}))
    assert buyer.hear("do(s, ship(json{id:1, qty:3}))") == []
    assert buyer.query("got(Q)") == [{"Q": "3"}]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("frame(f, [ask(A,B,X), tell(B,A,json{of:X, id:Id})]).", "no frame gives Id a value"),
        ("frame(f, [ask(A,B,_{id:1}), ok(B,A)]).", "Give it the tag json"),
        ("frame(f, [ask(A,B,Q), {Q.total < 5}, ok(B,A)]).", "get_dict(total,Q,Value)"),
        (
            "frame(f, [ask(A,B,_), ok(B,A)]). utility(_, ask(_,_,json{g:G}), 1) :- call(G).",
            "would run a peer's text",
        ),
    ],
)
def test_check_sees_into_objects(write, text, message):
    assert message in "\n".join(map(str, inffra.check(write(text))))


def test_objects_in_heads_leave_the_cache_on(write):
    agent = Agent("b", write(BUY + "utility(_, quote(_,_,json{total:T}), U) :- U is -T."))
    assert agent._mind.reasoner._cache is not None


def test_choices_and_positions_are_the_same_in_any_process(write):
    frames = write("""
        frame(f, [{member(P-Q, [1-2, 2-1, 3-0])}, offer(S,B,json{kp:P, kq:Q}),
                  ok(B,S,json{kq:_, kp:_})]).
        utility(_, ok(_,_,_), 1).
    """)
    script = """if 1:
        import sys, inffra
        inffra.Term.read(sys.argv[2])
        agent = inffra.Agent("s", sys.argv[1], seed=1)
        print([agent.open(f"b{n}") for n in range(6)])
        steps = "[offer(s,b,json{kp:1,kq:2}), ok(b,s,json{kp:3,kq:4})]"
        print(agent.query(f"frame_match(f, {steps}, Fixed, _)"))
    """
    runs = [[sys.executable, "-c", script, frames, keys] for keys in ("[kp,kq]", "[kq,kp]")]
    one, other = (subprocess.run(run, capture_output=True, check=True).stdout for run in runs)
    assert one == other


CHARACTERS = st.characters(exclude_categories=["Cs"], max_codepoint=0xD7FFF)
TEXT = st.text(CHARACTERS, max_size=6) | st.sampled_from(
    ["1", "", "[]", "true", "X", "\0", "...", "e", "b"]
)
NUMBERS = st.integers() | st.floats(-1e99, 1e99)
VALUES = st.recursive(
    st.none() | st.booleans() | NUMBERS | TEXT,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(TEXT, inner, max_size=4),
    max_leaves=12,
)


def test_random_data_comes_back_equal_through_a_step_a_memory_and_a_store(write, tmp_path):
    frames = write("""
        :- dynamic kept/1.
        frame(f, [put(A,B,json{data:X}), do(B, keep(X)), got(B,A,X)]).
        action(_, keep(X), [], [-kept(_), +kept(X)]).
        utility(_, got(_,_,_), 1).
    """)

    @settings(max_examples=40, deadline=None, derandomize=True, database=None)
    @given(st.lists(VALUES, max_size=4) | st.dictionaries(TEXT, VALUES, max_size=4))
    def comes_back(data):
        heard = step("put", "a", "b", {"data": data})
        assert heard.to_json()["content"] == {"data": data} and Step(str(heard)) == heard
        (store := tmp_path / "store").unlink(missing_ok=True)
        with Agent("b", frames, seed=1, store=store) as agent:
            assert contents(agent.hear(heard, id=1))[-1] == ("got", data)
            agent.save(tmp_path / "memory")
        for source in {"memory": tmp_path / "memory"}, {"store": store}:
            with Agent("b", frames, **source) as restored:
                assert contents(restored.hear(heard, id=1))[-1] == ("got", data)
                for goal in "kept(X)", "frame_case(f, _S, _, _), memberchk('X'=X, _S)":
                    assert [each["X"].to_json() for each in restored.query(goal)] == [data]

    comes_back()


@pytest.mark.parametrize(
    ("guard", "facts"),
    [
        ("price(K,P)", 'price("A-1", 10.0).'),
        ("K = 'A-1', P is 4 * 2.5", ""),
        ("price(K,P)", "price('A-1', P) :- P is 4 * 2.5."),
    ],
)
def test_a_guard_takes_back_the_values_that_it_gave(write, guard, facts):
    frames = write(f"frame(f, [{{{guard}}}, offer(A,B,json{{sku:K, price:P}}), ok(B,A)]). {facts}")
    (sent,) = Agent("a", frames).open("b")
    assert sent.to_json()["content"] == {"sku": "A-1", "price": 10}
    for price, reply in (10, "ok"), (11, "stop"):
        offer = step("offer", "a", "b", {"sku": "A-1", "price": price})
        assert Agent("b", frames).hear(offer)[0].performative == reply


def test_a_test_is_not_tried_in_another_spelling(write):
    frames = write("frame(f, [{free(N)}, ask(A,B,json{n:N}), ok(B,A)]). free(N) :- N \\== 7.")
    assert Agent("b", frames).hear(step("ask", "a", "b", {"n": 7})) == ["stop(b,a)"]
