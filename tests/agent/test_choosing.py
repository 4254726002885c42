"""Choosing the peer to open with."""

import random

import pytest

from agent.parties import ERRAND, Agent, memory_text, worker
from inffra import converse
from inffra.errors import InffraError

PEERS = ["bob", "cy", "dee", "eve"]
ORDERS = "frame(yes, [order(A,B,_), ship(B,A)]). frame(no, [order(A,B,_), miss(B,A)])."


@pytest.fixture
def errand(prolog):
    return prolog(ERRAND, "job(mow). job(dig). utility(ann, do(_,_), 1).")


@pytest.mark.parametrize("model", ["learned", "paper"])
def test_it_comes_to_choose_the_peer_who_helps(errand, model):
    ann, chosen = Agent("ann", errand, message_cost=0.1, peer_model=model), []
    for _ in range(60):
        chosen.append(ann.choose(PEERS))
        converse(ann, worker(chosen[-1], lambda job: chosen[-1] == "dee"))
    assert chosen[-20:].count("dee") >= 17


def test_the_goal_decides_who_is_best(errand):
    ann, skills = Agent("ann", errand), {"bob": "mow", "cy": "dig"}
    for job in ["mow", "dig"] * 20:
        peer = ann.choose(skills, job)
        converse(ann, worker(peer, skills[peer].__eq__), goal=job)
    assert [ann.choose(skills, job) for job in ("mow", "dig")] == ["bob", "cy"]


def test_rewards_alone_find_the_best_supplier_despite_fresh_ids(prolog):
    ann, chosen = Agent("ann", prolog("frame(buy, [order(A,B,Id), ship(B,A,Id)]).")), []
    for number in range(100):
        chosen.append(peer := ann.choose(PEERS, f"po{number}"))
        if ann.open(peer, f"po{number}"):
            ann.hear(f"ship({peer},ann,po{number})")
            ann.reward({"bob": 1, "cy": 5, "dee": 3, "eve": -2}[peer] + number % 3 - 1)
    assert chosen[-40:].count("cy") >= 34


def test_none_is_chosen_where_none_is_worth_it(prolog, errand):
    assert Agent("ann", errand).choose([]) is None
    assert Agent("ann", errand, message_cost=0.1, learning=False).choose(PEERS, "fly") is None
    losing = prolog(ERRAND, "job(mow). utility(ann, do(_,_), -1).")
    assert Agent("ann", losing).choose(PEERS) is None


def test_choosing_opens_nothing(errand):
    ann = Agent("ann", errand)
    assert ann.choose(iter(PEERS)) in PEERS
    assert ann.finished()


@pytest.mark.parametrize("peers", ["bob", ["bob", "ann"], ["bob", 7]], ids=str)
def test_bad_peers_are_refused_and_change_nothing(errand, peers, tmp_path):
    ann = Agent("ann", errand)
    before = memory_text(ann, tmp_path)
    with pytest.raises(InffraError):
        ann.choose(peers)
    assert memory_text(ann, tmp_path) == before


def test_fresh_ids_stay_noise_once_examples_are_merged(prolog):
    chosen = []
    for seed in range(3):
        ann, draws = Agent("ann", prolog(ORDERS), seed=seed), random.Random(seed)
        chances = dict(zip(PEERS, [0.9, 0.6, 0.3, 0.5], strict=True))
        for number in range(300):
            peer = ann.choose(PEERS, f"po{number}")
            ann.open(peer, f"po{number}")
            ships = draws.random() < chances[peer]
            ann.hear(f"{'ship' if ships else 'miss'}({peer},ann)")
            ann.reward(float(ships))
            chosen += [peer] * (number >= 200)
    assert chosen.count("bob") >= 250


def test_late_rewards_keep_it_with_the_best_of_peers_who_all_answer_alike(prolog):
    path = prolog("""
        frame(buy, [order(B,S), ship(S,B)]). frame(refuse, [order(B,S), refuse(S,B)]).
        utility(_, ship(_,_), 5).
    """)
    faulty, draws = {"a": 0.4, "b": 0.0, "c": 0.7}, random.Random(0)
    ann, chosen = Agent("ann", path), []
    for _ in range(400):
        chosen.append(peer := ann.choose(faulty))
        if peer and ann.open(peer):
            ann.hear(f"ship({peer},ann)"), ann.reward(-10 if draws.random() < faulty[peer] else 5)
    assert chosen[-100:].count("b") >= 85
