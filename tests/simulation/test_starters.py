"""`inffra new --protocol`, and meetings of more than two."""

import csv

import pytest

import inffra
from agent.protocol_worlds import WORLDS
from inffra.cli.new import new
from inffra.errors import SettingError

AGENTS = 'files = ["frames.pl"]\n[agents.ann]\n[agents.bob]\n[agents.cy]\n[agents.dee]\n'
# A step that is applied twice, or never, leaves its agent with a count that the others refuse.
COUNTING = """
:- use_module(library(inffra)).
:- dynamic count/1.
count(0).
action(_, tick, [count(N), M is N + 1], [-count(N), +count(M)]).
utility(_, do(_, tick), 1).
utility(_, ask(_,_), 1).
utility(_, pass(_,_), 1).
"""


def performed(folder, out, encounters):
    result = inffra.run(folder, runs=1, jobs=1, transcripts=1, encounters=encounters)
    (transcript,) = result.save(out).glob("transcripts/*/0/transcript.csv")
    return list(csv.DictReader(transcript.read_text().splitlines())), transcript.parent


@pytest.mark.parametrize("name", WORLDS)
def test_the_new_folder_of_a_protocol_checks_and_runs(name, tmp_path):
    new(tmp_path / name, name)
    assert inffra.check(tmp_path / name / "knowledge.pl") == []
    rows, _ = performed(tmp_path / name, tmp_path / "out", 6)
    world = WORLDS[name]
    assert world.goal in {row["performative"] for row in rows}
    assert {row["sender"] for row in rows} == {"ann", *f"{world[0]} {world[1]}".split()}


def test_an_unknown_protocol_gets_suggestions_and_writes_nothing(tmp_path, command):
    done = command("new", tmp_path / "mine", "--protocol", "contract-net")
    assert done.returncode == 1
    assert done.stderr == "error: unknown protocol 'contract-net'. Did you mean 'contract_net'?\n"
    with pytest.raises(SettingError, match="Choose from: brokering, contract_net, "):
        new(tmp_path / "mine", "../x")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("meeting", "steps"),
    [
        ('responder = ["bob", "cy"]', "ask(A,B), do(B,tick)"),
        ('responder = ["bob", "cy"]', "ask(A,B), ask(B,A), do(A,tick)"),
        ('responder = "bob"\nothers = ["cy"]', "ask(_,B), do(B,tick), pass(B,cy), do(cy,tick)"),
    ],
)
def test_every_agent_sees_every_action_once(scenario, tmp_path, meeting, steps):
    folder = scenario(
        f'{AGENTS}[[meetings]]\nopener = "ann"\n{meeting}\n[settings]\nfilter = "gf:0.1:0.1"',
        frames=f"{COUNTING}frame(f, [{steps}]).",
    )
    rows, saved = performed(folder, tmp_path / "out", 3)
    assert sum(row["performative"] == "do" for row in rows) == 6
    memories = [path.read_text() for path in saved.glob("*.memory.pl")]
    assert ["count(6)" in memory for memory in memories] == [True] * 4


def test_a_side_that_is_left_out_is_none_of_those_named(scenario, tmp_path):
    folder = scenario(
        f'{AGENTS}[[meetings]]\nothers = ["cy", "dee"]',
        frames=f"{COUNTING}frame(f, [ask(_,_)]).",
    )
    rows, _ = performed(folder, tmp_path / "out", 12)
    assert {(row["sender"], row["receiver"]) for row in rows} == {("ann", "bob"), ("bob", "ann")}


@pytest.mark.parametrize(
    ("meeting", "words"),
    [
        ("responder = []", "scenario.toml:7: name at least one responder"),
        ('responder = ["bob", "bob"]', "bob is named twice"),
        ('opener = "ann"\nothers = ["ann"]', "ann is named twice"),
        ('responder = ["bob", "de"]', "scenario.toml:7: unknown agent 'de'. Did you mean 'dee'"),
        ('others = ["eve"]', "unknown agent 'eve'"),
        ('others = ["ann", "bob", "cy"]', "no agent is left"),
    ],
)
def test_a_wrong_meeting_is_refused(scenario, meeting, words):
    folder = scenario(f"{AGENTS}[[meetings]]\n{meeting}", frames=COUNTING)
    with pytest.raises(SettingError, match=words):
        inffra.run(folder, runs=1, jobs=1)
