"""What an agent comes to expect of its peers, seen through its explanations and its choices."""

import random

import pytest

from agent.parties import ERRAND, Agent, frame, worker
from inffra import Step, converse

JOBS = """
job(task(Kind,N)) :- member(Kind, [easy, hard]), between(1, 12, N).
utility(ann, do(_,_), 1).
"""
PRICES = "job(N) :- between(1, 10, N). utility(ann, do(_,work(N)), N)."


def trust(agent, peer, job="task(easy,1)"):
    """The predicted chance that `peer` does `job` when asked."""
    choice = frame(agent.consider(peer, goal=job), "errand").choices[0]
    return choice.predictions[0].probability


def ask(agent, peer, times=1, job="task(easy,1)"):
    """Have it happen, whether or not the agent would still ask."""
    for _ in range(times):
        question = f"ask(ann,{peer.name},{job})"
        agent.learn_from({"c": [question, *peer.hear(Step(question))]})


def always(name):
    return worker(name, bool)


def never(name):
    return worker(name, lambda job: False)


@pytest.fixture
def ann(prolog):
    return Agent("ann", prolog(ERRAND, JOBS))


def test_at_first_a_strangers_replies_are_equally_likely_and_it_is_asked(ann):
    agree, refuse, stop = ann.consider("bob").moves[0].replies
    assert agree.probability == refuse.probability > stop.probability > 0
    assert ann.open("bob")


def test_peers_are_told_apart(ann):
    for _ in range(15):
        ask(ann, always("bob"))
        ask(ann, never("cy"))
    assert trust(ann, "bob") > 0.9 > 0.2 > trust(ann, "cy")
    assert trust(ann, "bob", "task(hard,7)") > trust(ann, "cy", "task(hard,7)") + 0.2


@pytest.mark.parametrize("rate", [0.3, 0.7])
def test_predictions_follow_how_often_the_peer_goes_on(ann, rate):
    lot, seen = random.Random(0), []
    for _ in range(200):
        ask(ann, worker("bob", lambda job: lot.random() < rate))
        seen.append(trust(ann, "bob"))
    assert sum(seen[50:]) / 150 == pytest.approx(rate, abs=0.15)


def test_it_generalises_to_new_offers_and_new_peers(ann):
    for name in "bob", "cy", "dee":
        for number in range(1, 11):
            for kind in "easy", "hard":
                lazy = worker(name, lambda job: job.args[0] == "easy")
                ask(ann, lazy, job=f"task({kind},{number})")
    for peer in "bob", "eve":
        assert trust(ann, peer, "task(easy,12)") > trust(ann, peer, "task(hard,12)") + 0.2


def test_a_feature_carries_experience_where_symbols_cannot(prolog):
    def gap(*rules):
        ann = Agent("ann", prolog(ERRAND, "job(N) :- between(1, 99, N).", *rules))
        for number in range(1, 61):
            ask(ann, worker("bob", lambda job: int(job) % 2), job=number)
        return trust(ann, "bob", "91") - trust(ann, "bob", "92")

    assert gap() == pytest.approx(0, abs=0.05)
    assert gap("feature(_, _, agree(_,_,N), parity(P)) :- P is N mod 2.") > 0.3


def test_it_notices_when_a_peer_changes_and_changes_back(ann):
    ask(ann, always("bob"), 100)
    ask(ann, never("bob"), 10)
    assert trust(ann, "bob") < 0.4
    ask(ann, never("bob"), 90)
    ask(ann, always("bob"), 15)
    assert trust(ann, "bob") > 0.6


def test_it_learns_from_an_encounter_that_is_broken_off(ann):
    for _ in range(10):
        ann.learn_from({"c": ["ask(ann,bob,task(easy,1))", "agree(bob,ann,task(easy,1))"]})
    assert trust(ann, "bob") < 0.3


def test_the_papers_model_trusts_whatever_happens(prolog):
    ann = Agent("ann", prolog(ERRAND, JOBS), peer_model="paper")
    ask(ann, never("bob"), 20)
    assert trust(ann, "bob") == 1


def test_it_finds_the_best_offer_where_the_paper_stays_greedy(prolog):
    def late_reward(model):
        ann = Agent("ann", prolog(ERRAND, PRICES), peer_model=model)
        bob = worker("bob", lambda job: int(job) <= 6)
        return sum([converse(ann, bob).rewards["ann"] for _ in range(200)][100:]) / 100

    assert late_reward("learned") > 5.5
    assert late_reward("paper") == 0


def test_it_stops_asking_a_peer_who_never_helps_but_not_one_who_does(prolog):
    path = prolog(ERRAND, "job(mow). utility(ann, do(_,_), 1).")
    ann = Agent("ann", path, message_cost=0.2)
    asked = [
        [bool(converse(ann, peer).steps) for peer in (always("bob"), never("cy"))]
        for _ in range(100)
    ]
    bob, cy = map(sum, zip(*asked[50:], strict=True))
    assert bob >= 45
    assert cy <= 10


def test_it_comes_back_to_a_peer_who_has_mended_his_ways(prolog):
    path = prolog(ERRAND, "job(mow). utility(ann, do(_,_), 1).")
    ann = Agent("ann", path, message_cost=0.2)
    for _ in range(50):
        converse(ann, never("bob"))
    rewards = [converse(ann, always("bob")).rewards["ann"] for _ in range(500)]
    assert sum(reward > 0 for reward in rewards[-50:]) >= 40
