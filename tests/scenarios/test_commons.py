"""The commons: its rules, a playthrough, and the paper's claims.

After a deliberate change of behaviour, run this file to write the playthrough anew.
"""

from functools import cache
from importlib import import_module
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import inffra
from inffra.errors import InffraError
from inffra.simulation.scenario import Scenario

COMMONS = Scenario.find("commons")
Settings = COMMONS.world.settings
play = import_module(Settings.__module__).play
GOLDEN = Path(__file__).with_name("commons_playthrough.txt")
PAPERS_ARMS = ["nf", "faf", "fef", "gf_int", "gf_sub", "gf_sv"]


def run(**options):
    return inffra.run("commons", jobs=1, **options)


@cache
def experiment(environment):
    return run(runs=100, seed=0, environment=environment)


def final(environment, arm):
    return experiment(environment).metric(arm, "final_reward").mean


def playthrough():
    lines = ["cycle, actions by first letter, raw rewards | filtered rewards"]
    for arm in COMMONS.arms:
        small = {"agents": 4, "neighbours": 3, "cycles": 12, "environment": "dynamic", "fade": 10}
        lines += ["", arm]
        for number, cycle in enumerate(play(Settings(**COMMONS.setup(arm, small).world), [0])):
            actions = "".join("sca"[action] for action in cycle.actions[0])
            raw, filtered = (
                "".join(f"{value:z7.2f}" for value in values[0].round(6))
                for values in (cycle.rewards, cycle.filtered)
            )
            lines.append(f"{number:2} {actions}{raw}  |{filtered}")
    return "\n".join(lines) + "\n"


def test_the_playthrough_is_unchanged():
    assert playthrough() == GOLDEN.read_text(encoding="utf-8")


def test_rewards_by_hand():
    game = Settings(agents=4, environment="dynamic")
    actions = np.array([0, 0, 1, 2])
    assert game.rewards(actions, 0).tolist() == [2, 2, 0, -4]
    assert game.rewards(actions, 750).tolist() == [2.5, 2.5, 0.5, -3.5]
    assert game.rewards(actions, 2000).tolist() == [3, 3, 1, -3]


def test_the_optimum_is_the_best_of_all_joint_actions():
    game = Settings(agents=6, environment="dynamic", cycles=12, fade=10)
    joint = np.array([*product(range(3), repeat=6)])
    best = [game.rewards(joint, cycle).sum(axis=1).max() for cycle in range(12)]
    assert game.optimum() == pytest.approx(best)


@pytest.mark.parametrize("neighbours", [4, 10])
def test_a_run_does_not_depend_on_its_batch(neighbours):
    for arm in COMMONS.arms:
        settings = Settings(**COMMONS.setup(arm, {"cycles": 90, "neighbours": neighbours}).world)
        for alone, among in zip(play(settings, [5]), play(settings, [4, 5, 6]), strict=True):
            assert np.array_equal(alone.filtered[0], among.filtered[1])


def test_large_worlds_are_played_a_few_runs_at_a_time():
    few, many = (run(arms=["nf"], runs=runs, agents=10_000, cycles=81) for runs in (1, 3))
    values = many.values("nf", "mean_reward")
    assert values[0] == few.values("nf", "mean_reward")[0]
    assert len(set(values)) == 3


@pytest.mark.parametrize("arm", ["nf", "fef", "gf_sub"])
def test_selfish_learners_ruin_the_commons_until_it_costs_nothing(arm):
    assert final("static", arm) < -25
    assert experiment("dynamic").curve(arm, "reward").mean.min() < -10
    assert final("dynamic", arm) > 25


@pytest.mark.parametrize("environment", ["static", "dynamic"])
def test_the_full_average_filter_stays_level(environment):
    curve = experiment(environment).curve("faf", "reward").mean
    assert curve.reshape(10, -1).mean(axis=1) == pytest.approx(10 / 3, abs=0.5)


@pytest.mark.parametrize(("arm", "floor"), [("gf_int", -4), ("gf_sv", -8)])
def test_tuned_filters_dip_and_recover(arm, floor):
    assert experiment("static").curve(arm, "reward").mean[:100].min() < -10
    assert final("static", arm) > floor


def test_the_interdependent_filter_is_the_most_flexible():
    assert final("dynamic", "gf_int") > max(22, final("dynamic", "gf_sv") + 5)
    finals = np.array([[final(each, arm) for arm in PAPERS_ARMS] for each in ("static", "dynamic")])
    shortfalls = (finals.max(axis=1, keepdims=True) - finals).max(axis=0)
    assert PAPERS_ARMS[shortfalls.argmin()] == "gf_int"


@pytest.mark.parametrize(("environment", "floor"), [("static", 63), ("dynamic", 25)])
def test_aligned_comes_near_the_optimum(environment, floor):
    assert experiment(environment).metric("aligned", "mean_reward").mean >= floor


def test_the_pictures_show_the_arms_the_optimum_and_the_parameters():
    figures = experiment("dynamic").figures()
    labels = {
        name: [line.get_label() for line in fig.axes[0].lines] for name, fig in figures.items()
    }
    assert labels == {"rewards": [*COMMONS.arms, "optimum"], "parameters": PAPERS_ARMS[3:]}
    tiny = run(arms=["nf"], runs=1, agents=1, neighbours=1, cycles=1)
    assert list(tiny.figures()) == ["rewards"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"filter": "gf_itn"}, "Did you mean 'gf_int'"),
        ({"neighbours": 11}, "neighbours = 11, but there are 10 agents"),
        ({"filter": "gf:4:4"}, "grows without bound"),
        ({"agents": 10**8}, "GiB"),
        ({"environment": "windy"}, "'static' or 'dynamic'"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InffraError, match=message):
        run(arms=["nf"], runs=1, **settings)


if __name__ == "__main__":
    GOLDEN.write_text(playthrough(), encoding="utf-8")
