"""What a peer sends is data, and past a limit comes a clear error."""

from contextlib import suppress

import pytest

from agent.bad_messages import GOALS, SHOP, SUMS, bad_messages, fends_off, sells
from agent.parties import ERRAND, RALLY, Agent, Scripted, memory_text, values, worker
from inffra import converse
from inffra.errors import (
    FileError,
    InffraError,
    LimitError,
    MessageError,
    PrologError,
    SettingError,
)


@pytest.fixture
def shop(prolog):
    return Agent("bob", prolog(SHOP))


def test_thousands_of_bad_messages_leave_the_agent_as_it_was(shop, capfd):
    assert [message for message in bad_messages(4000) if not fends_off(shop, message)] == []
    assert shop.query("called") == []
    assert sells(shop)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    "message",
    ["pay(ann,bob", "pay(ann,bob,X)", "pay(ann,cy,5)", "pay(bob,ann,5)", "do(bob,ship)", "7"],
)
def test_an_error_changes_nothing_even_within_an_encounter(shop, message, tmp_path):
    shop.hear("bid(ann,bob,5)")
    before = memory_text(shop, tmp_path)
    with pytest.raises(MessageError):
        shop.hear(message)
    assert memory_text(shop, tmp_path) == before
    assert shop.hear("pay(ann,bob,5)") == ["do(bob,ship)"]


def test_a_step_that_fits_no_frame_is_recorded_and_answered_with_stop(shop):
    shop.hear("bid(ann,bob,5)")
    assert shop.hear("pay(ann,bob,4)") == ["stop(bob,ann)"]
    assert shop.finished()
    assert values(shop, "frame_counts(sell,X)") == ["[1,1,0,0]"]


def test_a_heard_action_takes_effect_only_if_it_fits_a_frame(favours):
    ann = Agent("ann", favours)
    assert ann.hear("do(bob,give(bike,ann))") == ["stop(ann,bob)"]
    ann.open("bob", goal="give(bike,ann)")
    ann.hear("accept(bob,ann,give(bike,ann))")
    assert ann.hear("do(cy,give(bike,ann))") == ["stop(ann,cy)"]
    assert ann.hear("do(bob,give(tent,ann))") == ["stop(ann,bob)"]
    assert values(ann, "has(ann,X)") == ["book", "lamp"]


@pytest.mark.parametrize(
    "use",
    [
        "frame(f, [bid(A,B,P), {P > 3}, ok(B,A)]).",
        "frame(f, [bid(A,B,P), private(enough(P)), ok(B,A)]). enough(P) :- Q is P, Q > 3.",
        "frame(f, [bid(A,B,P), do(B,sell(P))]). action(_, sell(P), [P > 3], []).",
        "frame(f, [bid(A,B,P), ok(B,A,P)]). utility(_, ok(_,_,P), V) :- V is P - 3.",
        "frame(f, [bid(A,B,P), then(s(A,B,P))]). frame(g, s(A,B,P), [{P > 3}, ok(B,A)]).",
    ],
    ids=["later guard", "rule", "precondition", "utility", "situation"],
)
def test_a_sum_in_a_message_is_never_computed(prolog, use):
    bob = Agent("bob", prolog(use))
    assert [text for text in SUMS if not fends_off(bob, f"bid(ann,bob,{text})")] == []
    assert bob.hear("bid(ann,bob,4)")[0].performative != "stop"


def test_a_sum_that_an_effect_has_stored_is_not_computed_later(prolog):
    path = prolog("""
        :- dynamic bid/1.
        frame(note,  [bid(A,B,P), do(B,note(P)), noted(B,A)]).
        frame(check, [ask(A,B), {bid(P), P > 3}, enough(B,A)]).
        action(_, note(P), [], [+bid(P)]).
    """)
    bob = Agent("bob", path)
    fends_off(bob, "bid(ann,bob,2+7)")
    assert fends_off(bob, "ask(ann,bob)")


def test_a_sum_in_an_observed_action_is_not_computed(prolog):
    path = prolog("""
        :- dynamic paid/1.
        frame(f, [hi(_,_)]).
        action(_, pay(P), [Sum is P], [+paid(Sum)]).
    """)
    bob = Agent("bob", path)
    with suppress(InffraError):
        bob.observe("do(ann,pay(2+7))")
    assert bob.query("paid(X)") == []


@pytest.mark.parametrize("price", ["cheap", "9^9^9", "1.0e308"])
def test_a_stored_case_cannot_spoil_later_encounters(prolog, price):
    path = prolog("""
        frame(quote,             [ask(A,B), price(B,A,P), then(quoted(A,B,P))]).
        frame(sell, quoted(A,B,P), [firm(B,A), {P > 3}, deal(A,B,P)]).
        utility(ann, deal(_,_,P), P).
    """)
    ann = Agent("ann", path, choice="greedy")
    for last in ["stop(bob,ann)", "firm(bob,ann)"] * 2:
        with suppress(InffraError):
            ann.open("bob"), ann.hear(f"price(bob,ann,{price})"), ann.hear(last)
    assert ann.open("cy") == ["ask(ann,cy)"]
    assert ann.hear("price(cy,ann,5)") + ann.hear("firm(cy,ann)") == ["deal(ann,cy,5)"]


def test_a_huge_number_from_a_peer_does_not_spoil_the_learner(prolog, tmp_path):
    path = prolog("frame(f, [pay(A,B,_), ok(B,A)]). utility(bob, pay(_,_,P), P).")
    bob = Agent("bob", path)
    for _ in range(3):
        fends_off(bob, "pay(ann,bob,1.0e308)")
    bob.save(tmp_path / "bob.pl")
    assert Agent("bob", path, memory=tmp_path / "bob.pl").hear("pay(cy,bob,1)") == ["ok(bob,cy)"]


def test_a_frame_that_would_call_a_message_is_refused_and_its_remedy_works(prolog):
    query = "frame(f, [query(A,B,G), private({}), yes(B,A)]). has(bob, bike)."
    with pytest.raises(FileError, match="run a peer's text"):
        Agent("bob", prolog(query.format("call(G)")))
    bob = Agent("bob", prolog(query.format("holds(G)"), "holds(has(X,Y)) :- has(X,Y)."))
    assert bob.hear("query(ann,bob,has(bob,bike))") == ["yes(bob,ann)"]
    assert bob.hear("query(ann,bob,true)") == ["stop(bob,ann)"]


def test_a_sum_is_ordinary_content_where_nothing_computes_it(prolog):
    bob = Agent("bob", prolog("frame(f, [ask(A,B,X), echo(B,A,X)])."))
    assert bob.hear("ask(ann,bob,9^9^9 - pi)") == ["echo(bob,ann,9^9^9-pi)"]


def test_content_shaped_like_a_goal_is_stored_and_restored_as_data(prolog, tmp_path):
    path = prolog("""
        :- dynamic heard/1, called/0.
        frame(f, [tell(A,B,X), do(B,note(X)), echo(B,A,X)]).
        action(_, note(X), [], [+heard(X)]).
        trap :- assertz(called).
    """)
    bob = Agent("bob", path)
    echoed = [goal for goal in GOALS if not fends_off(bob, f"tell(ann,bob,{goal})")]
    assert len(echoed) >= 10
    bob.save(tmp_path / "bob.pl")
    again = Agent("bob", path, memory=tmp_path / "bob.pl")
    assert len(again.query("heard(X)")) == len(echoed)
    assert bob.query("called") == again.query("called") == []


@pytest.mark.parametrize(
    "fact",
    ["(has(a,b) :- true)", "person(cy)", "frame(f,[a(b,c)])", "m:has(a,b)", "has(X,kite)", "7"],
)
def test_only_ground_dynamic_facts_can_be_told(favours, fact):
    bob = Agent("bob", favours)
    with pytest.raises(InffraError):
        bob.tell("has(bob,kite)", fact)
    assert len(bob.query("has(X,Y)")) == 4


@pytest.mark.parametrize(
    "name", ["Zoë O'Neil", "<b>", "X", "007", "a),halt,f(b", "\\", "[]", "-", "a\nb"]
)
def test_any_name_stays_text(prolog, name, tmp_path):
    path = prolog(ERRAND, "job(mow). utility(_, do(_,_), 1).")
    odd, ann = Agent(name, path, choice="greedy"), Agent("ann", path, choice="greedy")
    assert [step.sender for step in converse(odd, ann).steps] == [name, "ann", "ann"]
    assert [step.sender for step in converse(ann, odd).steps] == ["ann", name, name]
    for agent, peer in (odd, "ann"), (ann, name):
        agent.save(memory := tmp_path / f"{agent is ann}.pl")
        again = Agent(agent.name, path, memory=memory, choice="greedy")
        assert again.consider(peer) == agent.consider(peer)


@pytest.mark.parametrize(
    "guard",
    ["spin", "climb(0)", "between(1, inf, _), fail", "between(1, inf, N)", "length(N, _)"],
    ids=["loop", "recursion", "search", "endless numbers", "endless lists"],
)
def test_a_runaway_guard_gets_an_error_that_names_its_frame(prolog, guard):
    path = prolog(f"""
        frame(runaway, [ask(A,B), {{{guard}}}, tell(B,A,{"N" if "N" in guard else "x"})]).
        frame(greet, [hello(A,B), hello(B,A)]).
        spin :- spin.
        climb(N) :- M is N + 1, climb(M), spin.
    """)
    bob = Agent("bob", path, max_inferences=10**6, max_stack=2**24)
    with pytest.raises(LimitError, match="runaway"):
        bob.hear("ask(ann,bob)")
    assert bob.finished()
    assert bob.hear("hello(ann,bob)") == ["hello(bob,ann)"]


@pytest.mark.parametrize(
    "rule",
    [
        "utility(_, _, _) :- spin.",
        "abstraction(_, _, _) :- spin.",
        "feature(_, _, _, _) :- spin.",
    ],
    ids=["utility", "abstraction", "feature"],
)
def test_the_limits_hold_for_the_other_rules_too(prolog, rule):
    ann = Agent("ann", prolog(ERRAND, "job(mow). spin :- spin.", rule), max_inferences=10**6)
    with pytest.raises(LimitError):
        ann.open("bob")
    assert values(ann, "job(X)") == ["mow"]


def test_of_endless_features_only_some_are_taken(prolog):
    rules = "job(mow). feature(_, _, _, N) :- between(1, inf, N)."
    ann = Agent("ann", prolog(ERRAND, rules), max_inferences=10**6)
    assert ann.open("bob") == ["ask(ann,bob,mow)"]


def test_an_error_in_the_agents_own_guard_names_its_frame(prolog):
    ann = Agent("ann", prolog("frame(sloppy, [{X is foo + 1}, say(_,_,X)])."))
    with pytest.raises(PrologError, match="sloppy.*foo"):
        ann.open("bob")


def test_the_limit_on_substitutions_is_exact(prolog):
    path = prolog("frame(pick, [{between(1, 50, N)}, say(_,_,N)]). utility(_, say(_,_,N), N).")
    assert Agent("ann", path, max_substitutions=50).open("bob") == ["say(ann,bob,50)"]
    with pytest.raises(LimitError, match="pick.* 49 "):
        Agent("ann", path, max_substitutions=49).open("bob")


def test_the_limits_on_messages_are_settings(prolog):
    bob = Agent("bob", prolog(SHOP), max_message_size=30, max_depth=2)
    for message in f"bid(ann,bob,{'x' * 20})", "bid(ann,bob,f(g(x)))":
        with pytest.raises(LimitError):
            bob.hear(message)
    assert sells(bob)


def test_a_peer_that_loops_for_ever_meets_the_limit_on_steps(prolog):
    assert Agent("ann", prolog(RALLY)).settings.max_steps == 10_000
    ann, heard = Agent("ann", prolog(RALLY), max_steps=1000), []
    with pytest.raises(LimitError, match="1,000"):
        converse(ann, Scripted("bob", lambda step: ["ping(bob,ann)"]), on_step=heard.append)
    assert len(heard) in (1000, 1001)
    assert ann.finished()
    assert ann.open("bob") == ["ping(ann,bob)"]


def test_an_agent_that_would_talk_for_ever_meets_it_too(prolog):
    path = prolog("""
        frame(start,        [hi(A,B), then(s(A,B))]).
        frame(more, s(A,B), [hi(A,B), then(s(A,B))]).
        utility(_, _, 1).
    """)
    with pytest.raises(LimitError, match="max_steps"):
        Agent("ann", path, max_steps=50).open("bob")


def test_a_peer_that_raises_leaves_no_encounter_open(prolog):
    ann = Agent("ann", prolog(ERRAND, "job(mow). utility(ann, do(_,_), 1)."))
    with pytest.raises(ZeroDivisionError):
        converse(ann, worker("bob", lambda job: 1 / 0))
    assert ann.finished()


@pytest.mark.parametrize(
    "settings, advice",
    [
        ({"gama": 0.9}, "gamma"),
        ({"gamma": 1.5}, "gamma"),
        ({"gamma": float("nan")}, "gamma"),
        ({"message_cost": float("inf")}, "message_cost"),
        ({"peer_model": "oracle"}, "learned"),
        ({"filter": "fa"}, "faf"),
        ({"seed": -1}, "seed"),
        ({"seed": 1.5}, "seed"),
        ({"utility": 3}, "utility"),
    ],
    ids=str,
)
def test_a_bad_setting_is_named(favours, settings, advice):
    with pytest.raises(SettingError, match=advice):
        Agent("ann", favours, **settings)


def test_the_atoms_of_a_peers_messages_are_freed(favours):
    bob = Agent("bob", favours, learning=False)
    goal = "garbage_collect_clauses, garbage_collect_atoms, statistics(atoms, X)"
    before = int(values(bob, goal)[0])
    for message in range(20):
        bob.hear(f"request(eve,bob,[{','.join(f'fresh{message}_{n}' for n in range(1000))}])")
    assert int(values(bob, goal)[0]) - before < 10_000
