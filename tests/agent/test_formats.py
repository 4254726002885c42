"""What a released version has stored opens, whole, in this one.

The comments in the frame files of memories/ say what each agent had been through.
"""

import warnings
from pathlib import Path

import pytest

from agent.parties import Agent, memory_text, values
from inffra import converse

FOLDER = Path(__file__).with_name("memories")
FILES = {
    "buyer1": ["buying"],
    "contradicted1": ["drinks", "tastes"],
    "format1": ["frames"],
    "haggler1": ["haggling"],
    "lender1": ["lending"],
    "paper1": ["buying"],
    "rewarded1": ["drinks"],
    "seller1": ["pricing"],
}
SETTINGS = {"format1": {"filter": "faf", "message_cost": 0.1}, "paper1": {"peer_model": "paper"}}
KEPT = "owner pattern lost gained counts stored aside q visits later rewards random_state"
FIRST_STEPS = {
    "buyer1": (["order(ann,bob)", "do(ann,pay)"], []),
    "contradicted1": (["order(ann,bob,coffee)"], ["order(ann,cy,tea)"]),
    "haggler1": (["offer(ann,bob,4)"], ["offer(ann,cy,2)"]),
    "lender1": (["do(ann,lend)"], ["refuse(ann,cy)"]),
    "paper1": (["order(ann,bob)", "do(ann,pay)"], []),
    "rewarded1": (["order(ann,bob,coffee)"], []),
    "seller1": (["ask(ann,bob,4)"], ["ask(ann,cy,2)"]),
}


def opened(name, memory=None, **settings):
    files = [FOLDER / f"{file}.pl" for file in FILES[name]]
    memory = memory or FOLDER / f"{name}.pl"
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*frame chat has changed or gone")
        return Agent("ann", *files, memory=memory, **SETTINGS.get(name, {}), **settings)


@pytest.fixture(params=["directly", "by way of format 2"])
def migrated(request, tmp_path):
    def load(name):
        if request.param == "directly":
            return opened(name)
        opened(name).save(tmp_path / "two.pl")
        assert "memory_format(2)." in (tmp_path / "two.pl").read_text("utf-8")
        return opened(name, tmp_path / "two.pl")

    return load


def kept(text):
    return sorted(line for line in text.splitlines() if line.partition("(")[0] in KEPT.split())


def test_every_memory_of_format_1_is_tested():
    assert {path.stem for path in FOLDER.glob("*1.pl")} == set(FILES)


@pytest.mark.parametrize("name", FILES)
def test_knowledge_cases_counters_q_and_what_was_set_aside_come_over_whole(
    migrated, name, tmp_path
):
    old = (FOLDER / f"{name}.pl").read_text("utf-8")
    assert kept(memory_text(migrated(name), tmp_path)) == kept(old)


@pytest.mark.parametrize("peer", ["bob", "cy"])
@pytest.mark.parametrize("name", FIRST_STEPS)
def test_what_was_learned_holds_from_the_first_encounter(migrated, name, peer):
    ann = migrated(name)
    steps = ann.hear(f"borrow({peer},ann)") if name == "lender1" else ann.open(peer)
    assert steps == FIRST_STEPS[name][peer == "cy"]


@pytest.mark.parametrize("name", FILES)
def test_a_memory_is_migrated_only_once(name, tmp_path):
    once = memory_text(opened(name), tmp_path)
    assert memory_text(opened(name, tmp_path / "seen.pl"), tmp_path) == once


def test_format_1_is_put_to_use(migrated):
    ann, frames = migrated("format1"), FOLDER / "frames.pl"
    assert ["frame chat has changed or gone" in note for note in ann.notes] == [True]
    assert values(ann, "stock(X)") == ["27"]
    assert values(ann, "frame_counts(take, X)") == ["[8,8]"]
    assert ann.consider("Zoë O'Neil").frames != Agent("ann", frames).consider("Zoë O'Neil").frames
    assert converse(ann, Agent("Zoë O'Neil", frames)).steps[-1].performative == "do"


def test_a_peer_that_was_shunned_stays_so_while_rewards_from_another_come_in():
    ann = opened("rewarded1")
    for _ in range(5):
        ann.open("bob")
        ann.hear("serve(bob,ann,coffee)")
        ann.reward(4)
        assert ann.open("cy") == []
