"""A step of its own binds the agent to the costs that it could foresee, and nothing else does."""

import pytest

from agent.parties import Agent, Scripted
from inffra import converse

GOODS = """
frame(pass, [rfq(B,S), quote(S,B,P), reject(B,S,P)]).
utility(Me, ship(_,Me), 150).
utility(Me, pay(Me,_,i(_,P)), Loss) :- Loss is -P.
"""
ORDER = "rfq(B,S), quote(S,B,P), order(B,S,P)"
TERMS = {
    "a fixed invoice": f"frame(buy, [{ORDER}, ship(S,B), bill(S,B,i(n1,P)), pay(B,S,i(n1,P))]).",
    "the seller's invoice": f"frame(buy, [{ORDER}, ship(S,B), bill(S,B,i(N,P)), pay(B,S,i(N,P))]).",
    "across a then": f"""
        frame(buy,                  [{ORDER}, ship(S,B), then(owes(B,S,P))]).
        frame(settle, owes(B,S,P), [bill(S,B,i(N,P)), pay(B,S,i(N,P))]).
    """,
    "in instalments": f"""
        frame(buy, [{ORDER}, ship(S,B), {{Part is P // 4}}, then(owes(B,S,Part,4))]).
        frame(part, owes(B,S,Part,N), [{{N > 0}}, pay(B,S,i(N,Part)), {{M is N - 1}},
                                       then(owes(B,S,Part,M))]).
        frame(done, owes(B,S,_,0), [paid(B,S)]).
    """,
    "in billed instalments": f"""
        frame(buy, [{ORDER}, ship(S,B), {{Part is P // 4}}, then(owes(B,S,Part,4))]).
        frame(part, owes(B,S,Part,N), [{{N > 0}}, due(S,B,N), pay(B,S,i(N,Part)), {{M is N - 1}},
                                       then(owes(B,S,Part,M))]).
        frame(done, owes(B,S,_,0), [receipt(S,B)]).
    """,
    "with the seller's numbers": f"""
        frame(buy, [{ORDER}, ship(S,B), bill(S,B,i(_,P)), {{Part is P // 2}},
                    then(owes(B,S,Part,2))]).
        frame(part, owes(B,S,Part,N), [{{N > 0}}, pay(B,S,i(N,Part)), {{M is N - 1}},
                                       then(owes(B,S,Part,M))]).
        frame(done, owes(B,S,_,0), [paid(B,S)]).
    """,
}
each_way_to_pay = pytest.mark.parametrize("terms", TERMS)


def seller(terms, price):
    def rule(step):
        match step.performative:
            case "rfq":
                return [f"quote(bob,ann,{price})"]
            case "order" if terms == "in instalments":
                return ["ship(bob,ann)"]
            case "order" if terms == "in billed instalments":
                return ["ship(bob,ann)", "due(bob,ann,4)"]
            case "order":
                return ["ship(bob,ann)", f"bill(bob,ann,i(n1,{price}))"]
            case "pay" if terms == "in billed instalments":
                left = int(step.content.args[0]) - 1
                return [f"due(bob,ann,{left})" if left else "receipt(bob,ann)"]
        return []

    return Scripted("bob", rule)


def purchases(prolog, terms, price, **settings):
    ann = Agent("ann", prolog(TERMS[terms], GOODS), **settings)
    return [converse(ann, seller(terms, price)) for _ in range(20)]


@each_way_to_pay
def test_it_pays_for_what_it_has_ordered(prolog, terms):
    rewards = [each.rewards["ann"] for each in purchases(prolog, terms, 100)]
    assert set(rewards) <= {0, 50}
    assert rewards[-5:] == [50] * 5


@each_way_to_pay
def test_it_does_not_order_what_pays_only_if_it_cheats(prolog, terms):
    rewards = [each.rewards["ann"] for each in purchases(prolog, terms, 200)]
    assert set(rewards) <= {0, -50}
    assert rewards[-10:] == [0] * 10


@each_way_to_pay
def test_who_judges_only_the_remaining_steps_cheats(prolog, terms):
    last = purchases(prolog, terms, 200, desirability="remaining")[-1]
    assert (last.steps[-1], last.rewards["ann"]) == ("stop(ann,bob)", 150)


def test_it_bears_a_loss_that_it_has_agreed_to_risk(prolog):
    path = prolog("""
        frame(win,  [bet(A,B), heads(B,A)]).
        frame(lose, [bet(A,B), tails(B,A), pay(A,B)]).
        utility(ann, heads(_,_), 10).
        utility(ann, pay(_,_), -2).
    """)
    ann = Agent("ann", path)
    assert ann.open("bob") == ["bet(ann,bob)"]
    assert ann.hear("tails(bob,ann)") == ["pay(ann,bob)"]


def test_an_opening_binds_it_to_nothing(prolog):
    path = prolog("""
        frame(unasked, [gift(A,B), pay(B,A)]).
        utility(bob, gift(_,_), 5).
        utility(bob, pay(_,_), -3).
    """)
    assert Agent("bob", path).hear("gift(ann,bob)") == ["stop(bob,ann)"]


@pytest.mark.parametrize("guard", ["", "private(tariff(P)),"], ids=["open", "private"])
def test_it_is_not_bound_by_a_price_that_it_could_not_foresee(prolog, guard):
    buy = f"frame(buy, [order(B,S), {guard} bill(S,B,P), pay(B,S,i(1,P)), ship(S,B)]). tariff(1)."
    ann = Agent("ann", prolog(buy, GOODS.replace("frame(pass", "%")))
    for price, answer in [(100, "pay(ann,bob,i(1,100))")] * 3 + [(9000, "stop(ann,bob)")]:
        assert ann.open("bob") == ["order(ann,bob)"]
        assert ann.hear(f"bill(bob,ann,{price})") == [answer]
        if not ann.finished():
            ann.hear("ship(bob,ann)")


@pytest.mark.parametrize("updates", [0, 1, 40])
def test_however_long_the_peer_talks_before_it_ships_the_order_is_paid(prolog, updates):
    ann = Agent(
        "ann",
        prolog("""
        frame(open,              [order(A,B), then(open(A,B))]).
        frame(news,   open(A,B), [update(B,A), then(open(A,B))]).
        frame(settle, open(A,B), [ship(B,A), pay(A,B)]).
        utility(ann, order(_,_), 100).
        utility(ann, ship(_,_), 150).
        utility(ann, pay(_,_), -200).
    """),
    )
    assert ann.open("bob") == ["order(ann,bob)"]
    for _ in range(updates):
        assert ann.hear("update(bob,ann)") == []
    assert ann.hear("ship(bob,ann)") == ["pay(ann,bob)"]
