"""The protocols under docs/examples/ are sound, and agents hold the conversations they describe."""

import re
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


def test_the_second_tutorial_quotes_its_files():
    page = (EXAMPLES.parent / "procurement.md").read_text(encoding="utf-8")
    files = [path.read_text(encoding="utf-8") for path in EXAMPLES.glob("procurement/*.p[ly]")]
    lines = {line.strip() for text in files for line in text.splitlines()} | {"..."}
    quoted = "".join(re.findall(r"^```(?:py|prolog)\n(.*?)^```", page, re.MULTILINE | re.DOTALL))
    assert quoted and {line.strip() for line in quoted.splitlines()} <= lines
