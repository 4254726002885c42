"""What the agent learns from: not ids, and not one peer's absurd values."""

import itertools
import random
from pathlib import Path
from statistics import fmean

import pytest

from agent.parties import Agent, chances, customer, earnings, selling
from inffra import converse

CONTRACT_NET = Path(__file__).parents[2] / "docs/examples/contract_net.pl"
LOAN = """
frame(lend,   [borrow(A,B,loan(Id,Use)), lend(B,A,Id), repay(A,B,Id)]).
frame(refuse, [borrow(A,B,loan(Id,Use)), refuse(B,A,Id-Use)]).
utility(bob, lend(_,_,_), -3).
utility(bob, repay(_,_,_), 5).
"""


@pytest.mark.parametrize("spelling", ["id{}", "{}", '"no. {}"'], ids=["atom", "number", "text"])
def test_a_fresh_id_hides_no_experience(prolog, spelling):
    bob, lent = Agent("bob", prolog(LOAN)), {"tools": [], "dice": []}
    for number, use in enumerate(["tools", "dice", "dice", "tools"] * 25):
        key = spelling.format(1000 + number)
        (answer,) = bob.hear(f"borrow(ann,bob,loan({key},{use}))")
        lent[use].append(answer.performative == "lend")
        if lent[use][-1]:
            bob.hear(f"repay(ann,bob,{key})" if use == "tools" else "stop(ann,bob)")
    assert sum(lent["tools"][-25:]) >= 23
    assert sum(lent["dice"][-25:]) <= 3


@pytest.mark.parametrize("bid", ["-1.0e12", "1.0e12"])
def test_an_absurd_bid_does_not_change_dealings_with_another_peer(bid):
    def later(absurd):
        ann, bob = (Agent(name, CONTRACT_NET) for name in ("ann", "bob"))
        earnings(ann, bob, 40)
        if absurd:
            ann.open("eve"), ann.hear(f"propose(eve,ann,{bid})")
            if not ann.finished():
                ann.hear("do(eve,perform(survey,ann))")
        return fmean(earnings(ann, bob, 40))

    assert later(absurd=True) == pytest.approx(later(absurd=False), rel=0.1)


@pytest.mark.parametrize("reward", [-1e12, 1e12])
def test_nor_does_an_absurd_reward(prolog, reward):
    def later(reward):
        ann, bob = Agent("ann", prolog(selling(10))), customer("bob", lambda price: int(price) <= 6)
        earnings(ann, bob, 40)
        converse(ann, customer("eve", bool))
        ann.reward(reward)
        return fmean(earnings(ann, bob, 40))

    assert later(reward) == pytest.approx(later(6), rel=0.1)
    assert later(reward) > 5


def test_a_tag_counts_wherever_it_stands_in_a_list(prolog):
    bob = Agent(
        "bob",
        prolog("""
        frame(paid,   [order(A,B,_), ship(B,A), pay(A,B)]).
        frame(unpaid, [order(A,B,_), ship(B,A), abscond(A,B)]).
        utility(bob, pay(_,_), 1).
    """),
    )
    others = itertools.product(["red", "big", "old"], repeat=2)
    for number, (one, two) in enumerate(3 * list(others)):
        for tags, end in (
            ([one, "rush", two], "abscond"),
            ([one, two], "pay"),
            (["rush", one], "abscond"),
        ):
            steps = f"order(ann,bob,[{','.join(tags)}])", "ship(bob,ann)", f"{end}(ann,bob)"
            bob.learn_from({number: steps})
    (ship,) = bob.consider("ann", ["order(ann,bob,[red,old,big,rush])"]).moves
    assert chances(ship)["abscond(ann,bob)"] > 0.7


def test_the_peers_last_reply_tells_of_its_next(prolog):
    ann = Agent(
        "ann",
        prolog("""
        frame(good, [order(A,B), fresh(B,A)]).
        frame(bad,  [order(A,B), spoiled(B,A)]).
        utility(ann, fresh(_,_), 3).
        utility(ann, spoiled(_,_), -1).
    """),
    )
    for number in range(41):
        if ann.open("bob"):
            ann.hear("spoiled(bob,ann)" if number % 2 else "fresh(bob,ann)")
    assert chances(ann.consider("bob").moves[0])["spoiled(bob,ann)"] > 0.8


def test_in_a_loop_an_answer_is_kept_by_what_was_asked(prolog):
    ann = Agent(
        "ann",
        prolog("""
        frame(start,           [hello(A,B), then(open(A,B))]).
        frame(probe, open(A,B), [{member(T, [a,b,c])}, ask(A,B,T), tell(B,A,_), then(open(A,B))]).
        frame(won,   open(A,B), [bet(A,B), win(B,A)]).
        frame(lost,  open(A,B), [bet(A,B), lose(B,A)]).
        utility(ann, win(_,_), 1).
    """),
    )
    draws = random.Random(0)

    def probes(answers):
        pairs = ((f"ask(ann,bob,{test})", f"tell(bob,ann,{answer})") for test, answer in answers)
        return ["hello(ann,bob)", *itertools.chain(*pairs)]

    for number in range(80):
        answers = {test: draws.choice(["yes", "no"]) for test in draws.sample("abc", 3)}
        end = "win(bob,ann)" if answers["a"] == "yes" else "lose(bob,ann)"
        ann.learn_from({number: [*probes(answers.items()), "bet(ann,bob)", end]})
    for answer, reply in ("yes", "win"), ("no", "lose"):
        seen = ann.consider("bob", probes([("a", answer), ("b", "no"), ("c", "yes")]))
        (bet,) = (move for move in seen.moves if move.step == "bet(ann,bob)")
        assert bet.replies[0].step == f"{reply}(bob,ann)" and bet.replies[0].probability > 0.8
