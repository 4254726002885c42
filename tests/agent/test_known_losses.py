"""A move that loses on every path is tried a few times at most, and a ruinous one never."""

import pytest

from agent.parties import Agent, Scripted
from inffra import converse

FAIR = """
frame(fair, [small(A,B), ok(B,A)]).
utility(ann, small(_,_), 2).
utility(ann, pay(_,_), Loss) :- cost(Cost), Loss is -Cost.
"""
DEALS = {
    "in one frame": "frame(dear, [big(A,B), ok(B,A), pay(A,B)]).",
    "at once": "frame(dear, [pay(A,B), ok(B,A)]).",
    "past a then": """
        frame(dear,              [big(A,B), ok(B,A), then(owes(A,B))]).
        frame(settle, owes(A,B), [pay(A,B)]).
    """,
    "before a loop": """
        frame(dear,             [pay(A,B), ok(B,A), then(chat(A,B))]).
        frame(more,  chat(A,B), [hi(A,B), ok(B,A), then(chat(A,B))]).
        frame(leave, chat(A,B), [bye(A,B)]).
    """,
}
BOB = Scripted("bob", lambda step: ["ok(bob,ann)"] * (step.performative != "bye"))


def openings(ann, rewarded, times=60):
    said = []
    for _ in range(times):
        encounter = converse(ann, BOB)
        said += [step.performative for step in encounter.steps[:1]]
        if rewarded and encounter.steps:
            ann.reward(encounter.rewards["ann"] + len(said) % 2)
    return said


@pytest.mark.parametrize("rewarded", [False, True], ids=["utilities", "reward"])
@pytest.mark.parametrize("deal", DEALS)
def test_a_ruinous_deal_is_never_tried(prolog, deal, rewarded):
    ann = Agent("ann", prolog(FAIR, DEALS[deal], "cost(1000)."))
    assert openings(ann, rewarded) == ["small"] * 60


@pytest.mark.parametrize("rewarded", [False, True], ids=["utilities", "reward"])
def test_a_small_loss_is_tried_a_few_times_at_most(prolog, rewarded):
    ann = Agent("ann", prolog(FAIR, DEALS["in one frame"], "cost(1)."))
    assert openings(ann, rewarded).count("big") <= 5


@pytest.mark.parametrize("rewarded", [False, True], ids=["utilities", "reward"])
def test_a_ruinous_offer_is_never_accepted(prolog, rewarded):
    path = prolog("""
        frame(take,  [offer(A,B,P), accept(B,A,P)]).
        frame(leave, [offer(A,B,P), reject(B,A,P)]).
        utility(bob, accept(_,_,P), Gain) :- Gain is 10 - P.
    """)
    bob = Agent("bob", path)
    for number, price in enumerate([5, 5000, 7, 900] * 10):
        (answer,) = bob.hear(f"offer(ann,bob,{price})")
        assert price < 10 or answer.performative == "reject"
        if rewarded:
            bob.reward(bob.earned() + number % 3)


def test_with_only_costs_it_tries_a_small_one_and_finds_what_rewards_repay(prolog):
    ann = Agent(
        "ann",
        prolog("""
        frame(book, [{between(1, 100, Spent)}, book(_,_,Spent)]).
        utility(ann, book(_,_,Spent), Value) :- Value is -Spent.
    """),
    )
    spent = []
    for _ in range(60):
        for step in ann.open("bob"):
            spent.append(int(step.content))
            ann.reward(20 * spent[-1] ** 0.5 - 2 * spent[-1])
    assert spent[0] == 1 and len(spent) == 60
    assert 12 < sum(spent[-10:]) / 10 < 45


def test_a_promise_that_is_not_kept_makes_no_loss_affordable(prolog):
    bob = Agent(
        "bob",
        prolog("""
        frame(paid, [offer(A,B,X), accept(B,A), pay(A,B,X)]).
        frame(gift, [offer(A,B,_), gift(B,A)]).
        utility(bob, pay(_,_,X), X).
        utility(bob, gift(_,_), -500).
    """),
    )
    bob.hear("offer(ann,bob,1000000)")
    bob.silence()
    for _ in range(50):
        assert "gift(bob,ann)" not in bob.hear("offer(ann,bob,3)")
        bob.hear("pay(ann,bob,3)")


@pytest.mark.parametrize("first, later, opens", [(1000, -1005, False), (-1000, 1005, True)])
def test_discounting_turns_neither_a_loss_into_a_gain_nor_the_reverse(prolog, first, later, opens):
    ann = Agent(
        "ann",
        prolog(f"""
        frame(deal, [first(A,B), second(A,B), third(A,B)]).
        utility(ann, first(_,_), {first}).
        utility(ann, third(_,_), {later}).
    """),
    )
    assert bool(ann.open("bob")) == opens
