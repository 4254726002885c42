"""What the agent learns from: not ids, and not one peer's absurd values."""

from pathlib import Path
from statistics import fmean

import pytest

from agent.parties import Agent, customer, earnings, selling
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
