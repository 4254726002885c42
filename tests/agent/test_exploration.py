"""The default agent finds what pays, even where its first tries say otherwise."""

import random
from itertools import cycle
from statistics import fmean

import pytest

from agent.parties import HAGGLE, Agent, Scripted, earnings
from inffra import converse

PREPAID = """
frame(job, [ask(A,B), agree(B,A), do(A,pay), do(B,work)]).
action(_, _, [], []).
utility(ann, do(_,pay), -3).
utility(ann, do(_,work), 5).
"""
LOAN = """
frame(lend,   [ask(B,L), do(L,lend), do(B,repay)]).
frame(refuse, [ask(B,L), no(L,B)]).
action(_, _, [], []).
utility(bob, do(_,lend), -10).
utility(bob, do(_,repay), 12).
"""
ROUNDS = """
frame(go,             [start(A,B), then(n(A,B,0))]).
frame(more, n(A,B,N), [{N < 6}, ping(A,B), pong(B,A), {M is N + 1}, then(n(A,B,M))]).
frame(end,  n(A,B,6), [done(A,B), do(B,reward)]).
frame(quit, n(A,B,_), [quit(A,B)]).
action(_, reward, [], []).
utility(_, do(_,reward), 10).
"""


def contractor(reliability):
    luck = random.Random(0)

    def rule(step):
        if step.performative == "ask":
            return ["agree(bob,ann)"]
        return ["do(bob,work)" if luck.random() < reliability else "stop(bob,ann)"]

    return Scripted("bob", rule)


def test_bad_luck_does_not_end_dealings_with_a_peer_that_pays(prolog):
    assert fmean(earnings(Agent("ann", prolog(PREPAID)), contractor(0.8), 400)) > 0.6


def test_a_peer_that_does_not_pay_is_rarely_tried(prolog):
    rewards = earnings(Agent("ann", prolog(PREPAID)), contractor(0.2), 800)
    assert 0 < sum(map(bool, rewards[200:])) < 10


def test_a_responder_gives_a_second_chance(prolog):
    bob = Agent("bob", prolog(LOAN))
    assert bob.hear("ask(ann,bob)") == ["do(bob,lend)"]
    bob.hear("stop(ann,bob)")
    loans = []
    for _ in range(400):  # A loan risks 10 to gain 2, so the wait is long.
        loans.append(bob.hear("ask(ann,bob)") == ["do(bob,lend)"])
        if loans[-1]:
            bob.hear("do(ann,repay)")
    assert not loans[0] and all(loans[-20:])


def test_it_tries_each_question_whose_answer_it_cannot_foresee(prolog):
    frames = prolog("""
        frame(ask, [{member(K, [a,b,c])}, ask(A,B,K), private(knows(K,V)), tell(B,A,V)]).
        knows(a, 1). knows(b, 2). knows(c, 9).
        utility(ann, tell(_,_,V), V).
    """)
    assert earnings(Agent("ann", frames), Agent("bob", frames), 20)[-5:] == [9] * 5


def test_it_reaches_a_reward_that_lies_many_rounds_away(prolog):
    ann, bob = (Agent(name, prolog(ROUNDS), message_cost=0.1) for name in ("ann", "bob"))
    assert fmean(earnings(ann, bob, 100)[-20:]) > 8


@pytest.mark.parametrize("message_cost", [0, 0.3])
def test_two_stubborn_agents_come_to_an_end(prolog, message_cost):
    settings = {"message_cost": message_cost, "max_steps": 100}
    ann, bob = (Agent(name, prolog(HAGGLE), **settings) for name in ("ann", "bob"))
    assert max(len(converse(ann, bob).steps) for _ in range(10)) < 100


@pytest.mark.parametrize("gain, stays", [(2, True), (0, False)])
@pytest.mark.parametrize("following", ["M = N", "M is N + 1"], ids=["alike", "numbered"])
def test_it_learns_what_an_endless_loop_of_the_peers_is_worth(prolog, following, gain, stays):
    frames = prolog(f"""
        frame(join,             [join(A,B), then(on(A,B,0))]).
        frame(round, on(A,B,N), [news(B,A), pay(A,B), {{{following}}}, then(on(A,B,M))]).
        frame(close, on(A,B,_), [close(B,A)]).
        utility(ann, join(_,_), 1).
        utility(ann, news(_,_), {gain}).
        utility(ann, pay(_,_), -1).
    """)
    replies = cycle(["news(bob,ann)"] * 5 + ["close(bob,ann)"])
    bob = Scripted("bob", lambda step: [next(replies)] * (step.performative != "stop"))
    assert (fmean(earnings(Agent("ann", frames), bob, 30)[-10:]) == 6) == stays


@pytest.mark.parametrize("message_cost", [0, 0.1])
def test_rewards_from_outside_are_enough_to_choose_among_frames(prolog, message_cost):
    worth = {"p": -1, "q": 1, "r": 5}
    frames = prolog(*(f"frame({name}, [{name}(A,B)])." for name in worth))
    ann = Agent("ann", frames, message_cost=message_cost)
    said = []
    for _ in range(30):
        (step,) = ann.open("bob")
        ann.reward(worth[step.performative])
        said.append(step.performative)
    assert said[-20:].count("r") >= 19


def test_cheats_do_not_put_it_off_an_honest_stranger_for_good(prolog):
    ann = Agent("ann", prolog(PREPAID))
    cheated = ["ask(ann,{0})", "agree({0},ann)", "do(ann,pay)", "stop({0},ann)"]
    ann.learn_from({n: [step.format(f"cheat{n}") for step in cheated] for n in range(30)})
    rewards = earnings(ann, contractor(1), 60)
    assert rewards[0] == 0 and rewards[-10:] == [2] * 10
