"""Scenarios that are only scenario.toml and Prolog."""

import json
from functools import partial
from pathlib import Path

import pytest

import inffra
from inffra.cli.new import new
from inffra.errors import InffraError

run = partial(inffra.run, jobs=1, runs=1)
FAVOURS = (Path(__file__).parents[2] / "docs/examples/favours.pl").read_text(encoding="utf-8")
PAIR = 'files = ["frames.pl"]\nencounters = 30\n[agents.ann]\n[agents.bob]\n'
# Whoever holds the ball may pass it, and gains by that.
BALL = """
:- use_module(library(inffra)).
:- dynamic holds/1.
holds(ann).
frame(pass, [warn(A,B), do(A, pass(B))]).
action(A, pass(B), [holds(A)], [-holds(A), +holds(B)]).
utility(Me, do(Me, _), 1).
"""


def lines(result, arm="default"):
    return result.records[arm][0].files["transcript.csv"].splitlines()[1:]


def test_the_new_scenario_runs_and_its_client_learns(tmp_path):
    new(tmp_path / "jobs")
    result = run(tmp_path / "jobs", out=tmp_path / "out", encounters=150)
    learned, paper = (result.metric(arm, "reward_ann").mean for arm in ("learned", "paper"))
    assert learned > paper + 1
    saved = tmp_path / "out/transcripts/learned/0"
    frames = tmp_path / "jobs/frames.pl"
    assert not inffra.check(frames)
    assert inffra.read_log(saved / "transcript.csv")
    ann = inffra.Agent("ann", frames, tmp_path / "jobs/ann.pl", memory=saved / "ann.memory.pl")
    assert ann.open("bob")[0].performative == "offer"


def test_bystanders_see_every_action(scenario):
    result = run(scenario(PAIR + "[agents.cy]", frames=BALL), encounters=90)
    memories = [text for name, text in result.records["default"][0].files.items() if ".pl" in name]
    passes = [line.split(",") for line in lines(result) if ",do," in line]
    assert {sender for _, sender, *_ in passes} == {"ann", "bob", "cy"}
    for before, after in zip(passes, passes[1:], strict=False):
        assert before[-1] == f"pass({after[1]})"
    assert len(memories) == 3


def test_facts_can_be_restored_between_encounters(scenario):
    folder = scenario(PAIR + '[[meetings]]\nopener = "ann"', frames=BALL)

    def passes(**settings):
        return sum(",do," in line for line in lines(run(folder, **settings)))

    assert (passes(), passes(reset_every=10)) == (1, 3)


def test_meetings_say_who_opens_and_for_what(scenario):
    meeting = '[[meetings]]\nopener = "bob"\ngoals = ["give(lamp,bob)"]'
    result = run(scenario(PAIR + meeting, frames=FAVOURS), reset_every=1)
    requests = {line.split(",", 1)[1] for line in lines(result) if ",request," in line}
    assert requests == {'bob,ann,request,"give(lamp,bob)"'}


def test_an_agent_may_have_settings_of_its_own(scenario):
    folder = scenario(PAIR + "[arms.dear.agents.ann]\nmessage_cost = 0.25", frames=BALL)
    result = run(folder, settings={"message_cost": 0, "agents.bob.message_cost": 0.5})
    agents = result.settings("dear").agents
    assert (agents["ann"].message_cost, agents["bob"].message_cost) == (0.25, 0.5)
    free = run(folder, settings={"message_cost": 0, "agents.ann.message_cost": 0})
    assert result.metric("dear", "mean_reward").mean < free.metric("dear", "mean_reward").mean


def test_filtered_agents_may_find_nothing_to_say(scenario):
    folder = scenario(PAIR + '[[meetings]]\nopener = "bob"', frames=BALL)
    assert run(folder, filter="faf").metric("default", "steps").mean == 0


def test_what_prolog_prints_stays_out_of_the_json(scenario, command):
    folder = scenario(PAIR, frames=BALL.replace("[warn", "[{writeln(hello)}, warn"))
    done = command("run", folder, "--jobs", 1, "--runs", 1, "--json")
    assert json.loads(done.stdout)["runs"] == 1
    assert "hello" in done.stderr


def test_a_windows_editor_changes_nothing(scenario):
    folder = scenario("# Zoë\n" + PAIR, frames=FAVOURS)
    clean = run(folder).to_json()
    for file in folder.iterdir():
        file.write_text(file.read_text(encoding="utf-8"), encoding="utf-8-sig", newline="\r\n")
    assert run(folder).to_json() == clean


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("# one\nencounter = 5\n" + PAIR, ":2: unknown key 'encounter'. Did you mean 'encounters'"),
        ("runs = 0\n" + PAIR, ":1: runs = 0"),
        (PAIR + "[arm.paper]", ":5: unknown key 'arm'. Did you mean 'arms'"),
        (PAIR + "gama = 0.5", ":5: unknown setting 'gama'. Did you mean 'gamma'"),
        (PAIR + "gamma = 2", ":5: agents.bob.gamma = 2"),
        (PAIR + "[arms.a]\n[arms.b]\ndefault = false\npeer_modle = 1", ":8: .*'peer_model'"),
        (PAIR + '[arms.a]\npeer_model = "papr"', ":6: peer_model = 'papr'"),
        (PAIR + "[settings]\ngamma = 0.5\n[arms.a]\ngamma = -1", ":8: gamma = -1"),
        (PAIR + 'files = [\n  "bob.pl",\n]', ":5: there is no file .*bob.pl"),
        (PAIR + '[[meetings]]\n[[meetings]]\nopener = "an"', ":7: unknown agent 'an'"),
        (PAIR + '[[meetings]]\ngoal = "x"', ":6: unknown setting 'goal'. Did you mean 'goals'"),
        (PAIR + '[[meetings]]\nopener = "ann"\nresponder = "ann"', ":5: .*cannot meet itself"),
        (PAIR + '[settings]\nfilter = "fav"\n[arms.a]\ngamma = 1', ":6: .*'fav'"),
        (PAIR + "[[meetings]]\n[[meetings]]\nweight = 0", ":7: meetings.1.weight = 0"),
        (PAIR + '[[meetings]]\ngoals = ["give(X)"]', ":6: .*give"),
        ('files = ["frames.pl"]\n[agents.ann]', ":2: name at least two agents"),
        ('files = ["frames.pl"]', ": name at least two agents"),
        ("[agents.ann]\n[agents.bob]", ":1: ann has no frames"),
        ("encounters = 5\nfiles = frames.pl", ":2: this is not valid TOML"),
    ],
)
def test_a_mistake_in_scenario_toml_has_its_line(scenario, toml, message):
    with pytest.raises(InffraError, match="scenario.toml" + message):
        run(scenario(toml, frames=BALL))


def test_a_syntax_error_in_a_frame_file_has_its_line(scenario):
    with pytest.raises(InffraError, match=r"frames\.pl:8"):
        run(scenario(PAIR, frames=BALL + "frame(oops, [a(A,B)).\n"))
