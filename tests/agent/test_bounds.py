"""Ever new ids, texts and peers do not grow an agent without end."""

from collections import Counter

import pytest

from agent.parties import Agent, customer, earnings, memory_text, selling

SHOP = """
frame(sell, [order(A,B,Id), quote(B,A,Id), pay(A,B,Id-_)]).
utility(bob, pay(_,_,_), 1).
"""
LIMITS = {"max_peers": 5, "max_cases": 10, "examples": 8, "max_encounters": 10}


def serve(bob, numbers, strangers):
    for number in numbers:
        peer = f"peer{number}" if strangers else "ann"
        bob.hear(f"order({peer},bob,id{number})", number)
        bob.hear(f'pay({peer},bob,id{number}-"note {number}")', number)


@pytest.mark.parametrize("strangers", [False, True], ids=["one peer", "strangers"])
@pytest.mark.parametrize(
    "settings",
    [{}, {"learning": False}, {"peer_model": "paper"}, {"peer_model": "paper", "learning": False}],
    ids=str,
)
def test_the_saved_memory_levels_off(prolog, tmp_path, settings, strangers):
    bob, sizes = Agent("bob", prolog(SHOP), **LIMITS, **settings), []
    for start in range(1000, 1300, 25):
        serve(bob, range(start, start + 25), strangers)
        sizes.append(len(memory_text(bob, tmp_path)))
    assert max(sizes[6:]) < 1.15 * max(sizes[:6])


def test_each_limit_is_kept_and_the_latest_stay(prolog, tmp_path):
    bob = Agent("bob", prolog(SHOP), **LIMITS)
    serve(bob, range(60), strangers=True)
    text = memory_text(bob, tmp_path)
    facts = Counter(line.partition("(")[0] for line in text.splitlines())
    assert facts["peer"] == 5
    assert 0 < facts["stored"] <= 10
    assert 0 < facts["example"] <= facts["model"] * (5 + 8)
    assert "peer(peer59," in text and "peer(peer0," not in text


def test_a_memory_is_cut_to_the_limits_of_the_agent_that_loads_it(prolog, tmp_path):
    bob = Agent("bob", prolog(SHOP))
    serve(bob, range(30), strangers=True)
    bob.save(tmp_path / "bob.pl")
    small = Agent("bob", prolog(SHOP), memory=tmp_path / "bob.pl", **LIMITS)
    serve(small, range(30, 32), strangers=True)
    assert memory_text(small, tmp_path).count("\npeer(") == 5


def test_a_peer_that_is_forgotten_during_its_encounter_leaves_nothing_behind(prolog, tmp_path):
    ann = Agent("ann", prolog(selling(5)), max_peers=3)
    offers = {peer: ann.open(peer) for peer in map("peer{}".format, range(20))}
    for peer, (offer,) in offers.items():
        ann.hear(f"accept({peer},ann,{offer.content})")
    assert memory_text(ann, tmp_path).count(",own,") == 3


def test_strangers_that_are_passed_over_push_out_no_partner(prolog, tmp_path):
    ann = Agent("ann", prolog(selling(5)), max_peers=3)
    earnings(ann, customer("bob", bool), 3)
    ann.choose(["bob", *map("peer{}".format, range(20))])
    assert "peer(bob," in memory_text(ann, tmp_path)
