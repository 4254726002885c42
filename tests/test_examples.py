"""The protocols under docs/examples/ are sound, and agents hold the conversations they describe."""

import subprocess
import sys
from pathlib import Path

import pytest

import inffra

EXAMPLES = Path(__file__).parents[1] / "docs" / "examples"


def conversations(example, peer):
    """The distinct encounters of ann with `peer`, as tuples of performatives."""
    file = EXAMPLES / example
    ann, other = inffra.Agent("ann", file, seed=1), inffra.Agent(peer, file, seed=2)
    encounters = [inffra.converse(ann, other) for _ in range(30)]
    return {tuple(step.performative for step in encounter.steps) for encounter in encounters}


@pytest.mark.parametrize("example", ["contract_net.pl", "query.pl", "subscribe.pl"])
def test_the_checker_finds_nothing(example):
    assert inffra.check(EXAMPLES / example) == []


def test_contract_net_awards_only_a_bid_below_the_tasks_worth():
    awarded = ("cfp", "propose", "accept-proposal", "do", "do")
    assert awarded in conversations("contract_net.pl", "bob")
    dear = conversations("contract_net.pl", "cy")
    assert ("cfp", "propose", "reject-proposal") in dear
    assert awarded not in dear


def test_a_query_is_answered_by_whoever_knows():
    assert ("query-ref", "inform") in conversations("query.pl", "bob")
    assert conversations("query.pl", "cy") - {()} == {("query-ref", "refuse")}


@pytest.mark.parametrize(
    ("name", "peer", "frames"),
    [("ann", "bob", {"cancel"}), ("bob", "ann", {"notify", "give_up"})],
)
def test_either_side_may_end_a_subscription(name, peer, frames):
    prefix = [
        "subscribe(ann,bob,weather)",
        "agree(bob,ann,weather)",
        "inform(bob,ann,item(1,rain))",
    ]
    explanation = inffra.Agent(name, EXAMPLES / "subscribe.pl").consider(peer, prefix)
    assert frames <= {frame.frame for frame in explanation.frames}


def test_a_subscription_runs_until_the_news_does():
    held = conversations("subscribe.pl", "bob")
    assert any(steps.count("inform") == 3 for steps in held)
    assert not any("stop" in steps for steps in held)


def test_two_processes_converse_over_a_socket():
    done = subprocess.run(
        [sys.executable, EXAMPLES / "sockets.py"], capture_output=True, text=True, timeout=60
    )
    *steps, belongings = done.stdout.splitlines()
    assert done.stderr == ""
    assert steps[0] == "request(ann,bob,give(bike,ann))"
    assert inffra.Agent("cy", EXAMPLES / "favours.pl").query(f"conforms([{','.join(steps)}])")
    traded = "do(bob,give(bike,ann))" in steps
    assert belongings == ("bob has book tent" if traded else "bob has bike tent")
