"""The paper's agent takes frames as options: when they end, and what Q learns from them."""

from functools import partial

import pytest
from pytest import approx

from agent.parties import ERRAND, Agent, frame, utilities, values, worker
from inffra import converse

Paper = partial(Agent, peer_model="paper")

LOAN = """
:- dynamic has/2, fee/1.
frame(lend, [ask(A,B), {has(B,X)}, offer(B,A,X), ok(A,B), do(B,lend(X)), thanks(A,B)]).
frame(drop, [ask(A,B), {has(B,X)}, offer(B,A,X), no(A,B), pity(B,A)]).
frame(back, [ask(A,B), {has(B,X)}, offer(B,A,X), ok(A,B), sorry(B,A)]).
action(B, lend(X), [has(B,X)], []).
utility(bob, do(_,_), Fee) :- fee(Fee).
has(bob, saw).
fee(5).
"""


@pytest.fixture
def lender(prolog):
    """Bob, who has taken up `lend` and waits for an answer."""
    bob = Paper("bob", prolog(LOAN), choice="greedy")
    assert bob.hear("ask(ann,bob)") == ["offer(bob,ann,saw)"]
    assert bob.explain().chosen == "lend"
    return bob


def test_a_frame_is_kept_for_as_long_as_possible(prolog):
    path = prolog(LOAN, ":- dynamic lazy/0. utility(bob, sorry(_,_), 9) :- lazy.")
    bob = Paper("bob", path, choice="greedy")
    bob.hear("ask(ann,bob)")
    bob.tell("lazy")
    assert bob.hear("ok(ann,bob)") == ["do(bob,lend(saw))"]
    assert bob.explain().ended is None


def test_an_option_ends_with_its_trajectory(prolog):
    path = prolog("""
        frame(first,        [ask(A,B), yes(B,A), then(s(A,B))]).
        frame(next, s(A,B), [more(B,A)]).
    """)
    bob = Paper("bob", path)
    assert bob.hear("ask(ann,bob)") == ["yes(bob,ann)", "more(bob,ann)"]
    assert bob.explain().ended == "first ended: it is complete"


def test_an_option_ends_when_it_is_invalid(lender):
    assert lender.hear("no(ann,bob)") == ["pity(bob,ann)"]
    assert "no longer matches" in lender.explain().ended


def test_an_option_ends_when_it_is_inadequate(lender):
    lender.forget("has(bob,saw)")
    assert lender.hear("ok(ann,bob)") == ["sorry(bob,ann)"]
    assert "no longer possible" in lender.explain().ended


def test_an_option_ends_when_it_is_undesirable(lender):
    lender.forget("fee(_)")
    lender.tell("fee(-5)")
    assert lender.hear("ok(ann,bob)") == ["sorry(bob,ann)"]
    assert "no longer desirable" in lender.explain().ended


@pytest.mark.parametrize("gift, ruled_out", [(9, False), (1, True)])
def test_an_option_ends_when_the_peer_rules_out_its_best_substitution(prolog, gift, ruled_out):
    path = prolog("""
        frame(f, [ask(A,B), {member(X, [1,9])}, gift(B,A,X), thanks(A,B)]).
        utility(ann, gift(_,_,X), X).
    """)
    ann = Paper("ann", path)
    ann.open("bob")
    assert ann.hear(f"gift(bob,ann,{gift})") == ["thanks(ann,bob)"]
    assert ("ruled out" in (ann.explain().ended or "")) == ruled_out


@pytest.mark.parametrize("model", ["learned", "paper"])
def test_with_no_frame_left_the_agent_stops(prolog, model):
    bob = Agent("bob", prolog(LOAN.replace("frame(back", "% ")), choice="greedy", peer_model=model)
    bob.hear("ask(ann,bob)")
    bob.forget("has(bob,saw)")
    assert bob.hear("ok(ann,bob)") == ["stop(bob,ann)"]


@pytest.mark.parametrize(
    "desirability, last", [("whole", "do(ann,give(book,bob))"), ("remaining", "stop(ann,bob)")]
)
def test_who_judges_the_whole_encounter_keeps_her_word(favours, desirability, last):
    ann = Agent("ann", favours, desirability=desirability)
    ann.open("bob", goal="give(bike,ann)")
    assert ann.hear("prop_also(bob,ann,give(book,bob))") == ["accept(ann,bob,give(book,bob))"]
    assert ann.hear("do(bob,give(bike,ann))") == [last]


def test_the_whole_encounter_can_be_undesirable_too(favours):
    ann = Agent("ann", favours, utility=lambda batch: [[-1] * len(steps) for steps in batch])
    assert ann.open("bob") == []


@pytest.fixture
def errand(prolog):
    return prolog(ERRAND, "job(mow). utility(ann, do(_,work(_)), 6). abstraction(_, _, any).")


def q(agent):
    return frame(agent.consider("bob"), "errand").q


@pytest.mark.parametrize("gamma, expected", [(0.5, 6 * (1 + 0.5 + 0.25) / 3), (1, 6)])
def test_q_tends_to_the_reward_spread_over_the_steps(errand, gamma, expected):
    ann = Paper("ann", errand, gamma=gamma, choice="greedy")
    assert q(ann) == 0
    for _ in range(300):
        converse(ann, worker("bob", bool))
    assert q(ann) == approx(expected, rel=0.02)  # And nothing carries over from the next one.


def test_the_default_agent_gives_the_expected_utility_as_q(errand):
    ann = Agent("ann", errand)
    assert q(ann) == approx(utilities(ann.consider("bob"), "errand")["mow"])


def test_the_chosen_frame_is_credited_with_a_refusal(errand):
    ann = Paper("ann", errand, message_cost=1, gamma=1, choice="greedy")
    for _ in range(100):
        converse(ann, worker("bob", lambda job: False))
    assert q(ann) == approx(-1, rel=0.05)


def test_a_reward_from_outside_replaces_the_utilities(errand):
    ann = Paper("ann", errand, gamma=1, choice="greedy")
    for _ in range(100):
        converse(ann, worker("bob", bool))
        ann.reward(-2)
    assert ann.earned() == -2
    assert q(ann) == approx(-2, rel=0.05)


@pytest.mark.parametrize("model", ["learned", "paper"])
def test_the_agent_comes_to_choose_the_frame_that_really_pays(prolog, model):
    path = prolog("""
        frame(gaudy, [gaudy(_,_)]).
        frame(plain, [plain(_,_)]).
        utility(ann, gaudy(_,_), 5).
        utility(ann, plain(_,_), 3).
    """)
    ann, said = Agent("ann", path, peer_model=model), []
    for _ in range(300):
        for step in ann.open("bob"):
            ann.reward({"gaudy": 1, "plain": 3}[step.performative])
            said.append(step.performative)
    assert said[-50:].count("plain") >= 45


def test_the_temperature_falls_and_the_scale_of_rewards_does_not_matter(prolog):
    def history(scale):
        worth = f"utility(ann, a(_,_), {scale}). utility(ann, b(_,_), {2 * scale})."
        path = prolog("frame(a, [a(_,_)]). frame(b, [b(_,_)]).", worth)
        ann = Paper("ann", path, seed=3)
        return [(ann.open("bob"), ann.explain().temperature / scale) for _ in range(100)]

    small = history(1)
    assert history(1024) == small
    assert small[99][1] < small[20][1] < small[5][1]


def test_without_learning_nothing_changes(errand):
    ann = Agent("ann", errand, learning=False)
    before = ann.consider("bob")
    for _ in range(5):
        converse(ann, worker("bob", lambda job: False))
    assert ann.consider("bob") == before
    assert values(ann, "frame_counts(errand,X)") == ["[0,0,0]"]


def test_abstraction_gives_the_state(prolog):
    path = prolog(ERRAND, "job(mow). abstraction(Me, Prefix, s(Me,N)) :- length(Prefix, N).")
    assert Agent("bob", path).consider("ann", ["ask(ann,bob,mow)"]).state == "s(bob,1)"


def test_a_filter_makes_the_agent_care_for_the_others_reward(prolog):
    path = prolog(ERRAND, "job(X) :- member(X, [4,5]). utility(ann, do(_,work(X)), X).")
    bobs = {"4": 8, "5": -3}

    def last_jobs(**settings):
        ann, jobs = Agent("ann", path, seed=0, **settings), []
        for _ in range(200):
            steps = converse(ann, worker("bob", bool)).steps
            if steps:
                jobs.append(steps[0].content)
                ann.disclose((ann.earned() + bobs[jobs[-1]]) / 2)
        return jobs[-20:]

    assert last_jobs() == ["5"] * 20
    assert last_jobs(filter="faf").count("4") >= 18


def test_a_losing_deal_is_not_taken_just_because_one_message_closes_it(prolog):
    frames = prolog("""
        frame(deal, [offer(A,B,X), accept(B,A,X)]).
        utility(bob, accept(_,_,X), X).
    """)
    bob = Agent("bob", frames, message_cost=0.5)
    assert bob.hear("offer(ann,bob,-3)") == ["stop(bob,ann)"]
    assert bob.hear("offer(ann,bob,0)") == ["accept(bob,ann,0)"]
