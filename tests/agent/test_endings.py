"""What the end of an encounter brings: a reward from outside, and an effect on the next one."""

from random import Random
from statistics import fmean

import pytest

from agent.parties import Agent, Scripted, customer, earnings, memory_text, selling
from inffra import converse
from inffra.errors import InffraError


def rewarded_orders(ann, worth, times):
    ordered = []
    for _ in range(times):
        for step in ann.open("bob"):
            ordered.append(step.content)
            ann.reward(worth(step.content))
    return ordered


def test_rewards_choose_among_symbols(prolog):
    ann = Agent("ann", prolog("frame(f, [{member(X, [tea,coffee,cocoa])}, order(_,_,X)])."))
    ordered = rewarded_orders(ann, {"tea": -1, "coffee": 4, "cocoa": 1}.get, 40)
    assert ordered[-20:].count("coffee") >= 18


def test_rewards_choose_among_numbers(prolog):
    ann = Agent("ann", prolog("frame(f, [{between(1, 100, N)}, order(_,_,N)])."))
    ordered = rewarded_orders(ann, lambda size: 50 - abs(int(size) - 37), 80)
    assert fmean(abs(int(size) - 37) for size in ordered[-20:]) < 6


def test_rewards_overrule_the_utilities_of_values(prolog):
    path = prolog("frame(f, [{between(1, 3, N)}, order(_,_,N)]). utility(_, order(_,_,N), N).")
    ordered = rewarded_orders(Agent("ann", path), {"1": 1, "2": 2, "3": -3}.get, 60)
    assert ordered[-20:].count("2") >= 18


@pytest.mark.parametrize("value", [float("nan"), float("inf"), 1e300, "much", None], ids=str)
def test_a_reward_that_is_no_number_is_refused_and_nothing_is_lost(prolog, tmp_path, value):
    ann = Agent("ann", prolog(selling(5)))
    last = earnings(ann, customer("bob", bool), 5)[-1]
    before = memory_text(ann, tmp_path)
    with pytest.raises(InffraError, match="a reward must be a finite number"):
        ann.reward(value)
    assert (memory_text(ann, tmp_path), ann.earned()) == (before, last)


@pytest.mark.parametrize("minds, tips", [(True, range(24, 31)), (False, range(4))])
def test_it_tips_only_a_peer_who_remembers(prolog, minds, tips):
    path = prolog("""
        frame(generous, [ask(A,B), serve(B,A), tip(A,B)]).
        frame(mean,     [ask(A,B), serve(B,A), leave(A,B)]).
        frame(ignored,  [ask(A,B), refuse(B,A)]).
        utility(ann, serve(_,_), 10).
        utility(ann, tip(_,_), -1).
    """)
    heard = ["tip"]

    def waiter(step):
        heard.append(step.performative)
        if step.performative != "ask":
            return []
        return ["refuse(bob,ann)" if minds and heard[-2] == "leave" else "serve(bob,ann)"]

    ann, bob = Agent("ann", path), Scripted("bob", waiter)
    endings = [converse(ann, bob).steps[-1] for _ in range(120)]
    assert endings[-30:].count("tip(ann,bob)") in tips


def test_it_finds_out_that_a_needless_tip_mostly_pays_next_time(prolog):
    path = prolog("""
        frame(generous, [ask(A,B), serve(B,A,_), tip(A,B)]).
        frame(mean,     [ask(A,B), serve(B,A,_), thank(A,B)]).
        utility(ann, serve(_,_,Heat), Heat).
        utility(ann, tip(_,_), -1).
    """)
    heard, draws = ["thank"], Random(0)

    def waiter(step):
        heard.append(step.performative)
        hot = draws.random() < (0.9 if heard[-2] == "tip" else 0.2)
        return [f"serve(bob,ann,{8 if hot else 3})"] * (step.performative == "ask")

    ann, bob = Agent("ann", path), Scripted("bob", waiter)
    for _ in range(150):
        converse(ann, bob)
    assert heard[-60:].count("tip") >= 27


@pytest.mark.parametrize("absurd", [-1e4, 1e9])
def test_an_absurd_reward_with_one_peer_leaves_the_others_alone(prolog, absurd):
    ann = Agent("ann", prolog("frame(f, [{member(X, [tea,coffee,cocoa])}, order(_,_,X)])."))
    worth = {"tea": -1, "coffee": 4, "cocoa": 1}.get
    rewarded_orders(ann, worth, 6)
    ann.open("eve")
    ann.reward(absurd)
    assert rewarded_orders(ann, worth, 20).count("coffee") >= 18
