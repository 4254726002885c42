"""One peer cannot corrupt an agent, or spoil its dealings with the others."""

import pytest

from agent.parties import Agent, Scripted, values
from inffra import converse
from inffra.errors import PrologError

MONEY = """
:- dynamic balance/2.
frame(sale, [order(A,B), do(A,pay(B,8)), thanks(B,A)]).
frame(gift, [do(A,pay(B,_)), thanks(B,A)]).
action(A, pay(B,P), [balance(A,X), X >= P, X1 is X-P, balance(B,Y), Y1 is Y+P],
       [-balance(A,X), +balance(A,X1), -balance(B,Y), +balance(B,Y1)]).
balance(ann,10). balance(bob,0).
utility(Me, do(_,pay(Me,P)), P).
"""


@pytest.mark.parametrize("model", ["learned", "paper"])
@pytest.mark.parametrize("payment", ["ann,pay(bob,11)", "eve,pay(bob,1)", "ann,pay(bob,lots)"])
def test_an_impossible_action_does_not_fit(prolog, payment, model):
    bob = Agent("bob", prolog(MONEY), peer_model=model)
    assert [step.performative for step in bob.hear(f"do({payment})")] == ["stop"]
    assert (bob.earned(), values(bob, "balance(_,X)")) == (0, ["10", "0"])


def test_money_is_not_spent_twice_in_two_conversations(prolog):
    bob = Agent("bob", prolog(MONEY))
    for conversation in 1, 2:
        bob.hear("order(ann,bob)", conversation)
    answers = [bob.hear("do(ann,pay(bob,8))", conversation) for conversation in (1, 2)]
    assert answers == [["thanks(bob,ann)"], ["stop(bob,ann)"]]
    assert (bob.earned(1), bob.earned(2)) == (8, 0)


def test_a_partial_view_believes_it(prolog):
    bob = Agent("bob", prolog(MONEY), partial_view=True)
    assert (bob.hear("do(ann,pay(bob,11))"), bob.earned()) == (["thanks(bob,ann)"], 11)


def test_an_impossible_action_after_a_stop_changes_nothing(favours):
    eve, bob = Scripted("eve", lambda step: []), Agent("bob", favours)
    eve.open = lambda peer: ["nonsense(eve,bob)", "do(eve,give(moon,bob))"]
    converse(eve, bob)
    assert bob.query("has(_,moon)") == []


LISTING = """
:- dynamic price/2, budget/1.
frame(post, [do(A,list(_Price)), ok(B,A)]).
frame(best, [ask(A,B), private(cheap(S)), inform(B,A,S)]).
frame(none, [ask(A,B), refuse(B,A)]).
action(A, list(P), [], [+price(A,P)]).
action(_, plan(B), [], [+budget(B)]).
utility(Me, inform(Me,_,_), 1).
"""


@pytest.mark.parametrize(
    ("rule", "bad"),
    [
        ("cheap(S) :- price(S,P), P < 10.", "free"),
        ("cheap(S) :- price(S,P), P < 10.", '"free"'),
        ("cheap(S) :- price(S,P), P < 10.", "eur(5)"),
        ("cheap(S) :- aggregate_all(min(P,Who), price(Who,P), min(_,S)).", "free"),
        ("cheap(S) :- findall(P, price(_,P), Ps), sum_list(Ps, T), price(S,Q), Q =< T.", "[]"),
        ("cheap(S) :- budget(B), price(S,P), B / (P - 7) < 0.", "7"),
        ("cheap(S) :- price(S,P), exp(P) < 1000.", "5000"),
        ("cheap(S) :- price(S,P), P < 10.", "ann"),
        ("cheap(S) :- price(S,P), P * 2 mod 5 =:= 0.", "2.5"),
        ("cheap(S) :- price(S,P), numlist(1, P, _).", "100000000000"),
        ("cheap(S) :- price(S,P), P mod 5 =:= 0.", "2.5"),
        ("cheap(cy). utility(_, inform(_,_,_), V) :- price(_,P), V is 1 / P.", "0"),
    ],
)
def test_a_bad_stored_value_jams_nobody_else(prolog, tmp_path, rule, bad):
    path = prolog(LISTING, rule)
    bob = Agent("bob", path, learning=False)
    bob.observe("do(bob,plan(10))")
    bob.hear(f"do(eve,list({bad}))")
    bob.hear("do(cy,list(5))")
    bob.save(tmp_path / "bob.pl")
    for agent in bob, Agent("bob", path, memory=tmp_path / "bob.pl", learning=False):
        assert agent.hear("ask(ann,bob)") == ["inform(bob,ann,cy)"]


def test_a_peer_gains_nothing_by_its_bad_value(prolog):
    rule = r"frame(loan, [beg(A,B), private(\+ (price(A,P), P > 10)), lend(B,A)])."
    bob = Agent("bob", prolog(LISTING, "cheap(_).", rule, "utility(_, lend(_,_), 1)."))
    bob.hear("do(eve,list(lots))")
    assert bob.hear("beg(eve,bob)") + bob.hear("beg(ann,bob)") == ["stop(bob,eve)", "lend(bob,ann)"]


def test_the_programs_own_error_is_still_raised(prolog):
    bob = Agent("bob", prolog(LISTING, "cheap(S) :- price(S,P), P < ten."))
    bob.hear("do(cy,list(5))")
    with pytest.raises(PrologError, match="ten"):
        bob.hear("ask(ann,bob)")


BIDS = """
frame(take, [bid(A,B,P), accept(B,A,P)]).
frame(pass, [bid(A,B,P), reject(B,A,P)]).
"""
ABSURD = ["1.5NaN", "1.0Inf", "-1.0Inf", "1e200", "9" * 400, "free", "f(1)", '"ten"']


@pytest.mark.parametrize("model", ["learned", "paper"])
@pytest.mark.parametrize("bid", ABSURD)
@pytest.mark.parametrize("utility", ["accept(_,_,P), P)", "bid(_,_,P), V) :- V is 1.5 * P"])
def test_an_absurd_bid_gets_stop(prolog, utility, bid, model):
    bob = Agent("bob", prolog(BIDS, f"utility(_, {utility}."), peer_model=model)
    assert bob.hear(f"bid(eve,bob,{bid})") == ["stop(bob,eve)"]
    assert bob.hear("bid(ann,bob,3)")[0].performative != "stop"


@pytest.mark.parametrize("bid", ["1.5NaN", "1e200"])
def test_it_gets_stop_with_a_utility_from_python_too(prolog, bid):
    def worth(sequences):
        return [[float(step.content.replace("1.5N", "N")) for step in each] for each in sequences]

    assert Agent("bob", prolog(BIDS), utility=worth).hear(f"bid(eve,bob,{bid})") == [
        "stop(bob,eve)"
    ]


def test_nan_does_not_slip_through_a_negated_comparison(prolog):
    bob = Agent("bob", prolog(r"frame(take, [bid(A,B,P), {\+ P < 10}, accept(B,A,P)])."))
    assert bob.hear("bid(eve,bob,1.5NaN)") == ["stop(bob,eve)"]


def test_the_limit_on_encounters_falls_on_the_peer_that_causes_it(prolog):
    dropped = []
    bob = Agent("bob", prolog(MONEY), max_encounters=50, on_drop=lambda *each: dropped.append(each))
    bob.hear("order(ann,bob)", "open")
    bob.hear("do(ann,pay(bob,1))", "ended")
    for number in range(200):
        bob.hear("order(eve,bob)", number)
    assert dropped == [(number, "eve", ["stop(bob,eve)"]) for number in range(151)]
    assert bob.hear("do(ann,pay(bob,8))", "open") == ["thanks(bob,ann)"]
    bob.reward(3, "ended")


def test_abandoned_encounters_of_many_peers_make_room_first(prolog):
    dropped = []
    bob = Agent("bob", prolog(MONEY), max_encounters=50, on_drop=lambda *each: dropped.append(each))
    for number in range(50):
        bob.hear(f"order(p{number},bob)")
    for number in range(5):
        bob.hear("order(ann,bob)", number)
    assert [peer for _, peer, _ in dropped] == [f"p{number}" for number in range(5)]


def test_opening_anew_reports_the_encounter_that_it_ends(prolog):
    dropped = []
    frames = prolog("frame(f, [ask(A,B), ok(B,A)]).")
    ann = Agent("ann", frames, on_drop=lambda *each: dropped.append(each))
    assert ann.open("bob") == ann.open("bob") == ["ask(ann,bob)"]
    assert dropped == [(None, "bob", ["stop(ann,bob)"])]


def test_ever_new_functors_are_refused_and_known_ones_still_served(process, favours):
    code = """
        import sys, inffra
        bob = inffra.Agent("bob", sys.argv[1], learning=False)
        try:
            for i in range(200):
                inffra.Step(f"request(eve,bob,[{','.join(f'f{i}_{j}(x)' for j in range(4000))}])")
        except inffra.errors.LimitError as error:
            print(100 < i < 130, bob.hear("request(ann,bob,give('a (b)',ann))"))
    """
    assert process(code, favours).stdout == "True [\"reject(bob,ann,give('a (b)',ann))\"]\n"
