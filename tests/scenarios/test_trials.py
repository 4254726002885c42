"""The worlds and the scoring of tests/benchmarks/trials.py, without inffra's agent."""

import json
import random
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

import inffra
from inffra.protocol.logs import write_log

# The benchmarks are scripts, which import their neighbours by name.
sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))

import trials
from small_worlds import SETS, WORLDS
from small_worlds.players import Best, Player, Random
from small_worlds.scoring import Score, earnings, means
from small_worlds.world import ENCOUNTERS, Range, step_at, step_for

# Held-out worlds go by number, so that a test run gives nothing away to whoever tunes the learner.
NAMES = {name: name for name in SETS["tuning"]}
NAMES |= {f"held_out{number}": name for number, name in enumerate(SETS["held_out"], 1)}

TOTALS = """
:- dynamic action/4, utility/3.

total(Facts, Steps) :-
    snapshot(( maplist(assertz, Facts), foldl(add_step, Steps, 0, Total) )),
    writeln(Total).

add_step(Step, Before, After) :-
    aggregate_all(sum(Value), utility(me, Step, Value), Sum),
    After is Before + Sum,
    (   Step = do(Agent, Action)
    ->  once(action(Agent, Action, Preconditions, Effects)),
        maplist(call, Preconditions),
        maplist(take_effect, Effects)
    ;   true
    ).

take_effect(+Fact) :- assertz(Fact).
take_effect(-Fact) :- retractall(Fact).
"""


class Recorder(Random):
    """Mostly plays at random, but also takes the best move, or walks away."""

    def meet(self, peer, *facts):
        self.peer, self.facts, self.steps = peer, facts, []

    def hear(self, step):
        self.steps.append(step)

    def choose(self, options, best):
        if self.rng.random() < 0.1:
            self.steps += [f"stop(me,{self.peer})"] if self.steps else []
            return None
        step = step_for(options, best) if self.rng.random() < 0.5 else self.random_step(options)
        self.steps.append(step)
        return options[step]


class Fixed(Player):
    """Always takes the option at one place, from 0 for the first to 1 for the last."""

    def __init__(self, world, seed, place):
        self.place = place

    def choose(self, options, best):
        return options[step_at(options, round(self.place * (len(options) - 1)))]


@pytest.fixture(params=NAMES)
def world(request):
    return WORLDS[NAMES[request.param]]


def encounters(world):
    """The facts, the steps and the reward of every fifth encounter."""
    play, player = world.make(random.Random(0)), Recorder(world, 1)
    for t in range(0, ENCOUNTERS, 5):
        reward = play(player, t)
        yield player.facts, player.steps, reward


def test_the_frames_have_no_errors_and_the_script_conforms(world, tmp_path):
    frames, log = world.write(tmp_path), tmp_path / "log.jsonl"
    assert [problem for problem in inffra.check(frames) if problem.severity == "error"] == []
    assert "abstraction(" not in world.frames and "feature(" not in world.frames
    write_log(log, {str(n): steps for n, (_, steps, _) in enumerate(encounters(world))})
    report = inffra.check_log(frames, log=log)
    assert report.conversations > 50 and not report.violations, str(report)


def test_the_script_pays_what_the_utilities_say_unless_the_reward_is_late(world, tmp_path):
    played = list(encounters(world))
    goals = (f":- total([{','.join(facts)}], [{','.join(steps)}]).\n" for facts, steps, _ in played)
    program = tmp_path / "totals.pl"
    program.write_text(TOTALS + world.frames + "".join(goals))
    command = ["swipl", "-f", "none", "-g", "halt", program]
    output = subprocess.check_output(command, stdin=subprocess.DEVNULL, text=True)
    totals = list(map(json.loads, output.split()))
    assert len(totals) == len(played)
    assert (totals == pytest.approx([reward for *_, reward in played])) != world.late


def test_the_best_policy_beats_the_simple_ones(world):
    def earned(player):
        return np.mean([earnings(world, player, seed)[0] for seed in range(3)])

    best, floor = earned(Best), max(earned(Random), earned(Player))
    assert best - floor > 0.1 * abs(best)
    # In a few worlds a fixed policy is the best one, and luck may favour it.
    for place in 0, 0.25, 0.5, 0.75, 1:
        assert earned(partial(Fixed, place=place)) <= best + 0.05 * (best - floor)


def test_no_world_is_in_both_sets():
    assert len(WORLDS) == sum(map(len, SETS.values()))


def test_a_range_reads_like_a_dict_of_its_steps():
    options = Range("bid(me,bo,7-{})", 3, 10**9, {"pass(me,bo)": "pass"})
    assert len(options) == 10**9 - 1
    assert options["bid(me,bo,7-12)"] == 12 and options["pass(me,bo)"] == "pass"
    assert step_at(options, 0) == step_for(options, 3) == "bid(me,bo,7-3)"
    assert step_at(options, len(options) - 1) == step_for(options, "pass") == "pass(me,bo)"
    for step in "bid(me,bo,7-2)", "bid(me,cy,7-12)":
        with pytest.raises(KeyError):
            options[step]


def test_a_score_runs_from_the_better_floor_to_the_best_and_is_clipped_in_the_mean():
    def score(*learner):
        return Score(np.array([[each, (10, 10), (2, -4), (0, 0)] for each in learner]), 1)

    fair, poor = score((4, 10), (8, 10)), score((-6, -5), (-6, -5))
    assert (fair.overall, fair.last, poor.overall, poor.last) == (0.5, 1, -1, -0.5)
    overall, last = means({"fair": fair, "poor": poor})
    assert overall == pytest.approx((0.25, 12.706 * 0.125), rel=1e-3)
    assert last == (0.5, 0)


def test_the_tabular_learner_learns_a_small_table():
    score = trials.scores(["reward_only"], range(2), tabular=True)["reward_only"]
    assert 0.7 < score.overall < 1.1
