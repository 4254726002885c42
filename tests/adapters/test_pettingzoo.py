import math
import pickle
import subprocess
import sys

import numpy as np
import pytest

pytest.importorskip("pettingzoo")

from pettingzoo.test import api_test, parallel_api_test, parallel_seed_test
from pettingzoo.test.example_envs import generated_agents_parallel_v0
from pettingzoo.utils import BaseParallelWrapper, parallel_to_aec

from inffra.adapters.pettingzoo import CommonsEnv, FilterRewards
from inffra.errors import InffraError, SettingError
from inffra.learning.filters import named
from inffra.learning.ring import Ring
from inffra.learning.tuning import InterdependentFilter

MIXED = {"agent_0": 0, "agent_1": 0, "agent_2": 1, "agent_3": 2}  # raw rewards 2, 2, 0, -4


def small(**settings):
    return CommonsEnv(**{"agents": 4, "neighbours": 2, "cycles": 30, **settings})


def rewards(env, cycles=1):
    return [list(env.step(MIXED)[1].values()) for _ in range(cycles)]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("filter", [None, "faf", "aligned", "gf_int", "gf_sub", "gf_sv"])
def test_pettingzoos_own_tests_pass(filter):
    def make():
        env = CommonsEnv(cycles=25, environment="dynamic")
        return FilterRewards(env, filter, neighbours=4) if filter else env

    parallel_api_test(make())
    parallel_seed_test(make)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("filter", ["faf", "gf_int", "gf_sv"])
def test_agents_may_come_and_go(filter):
    def make():
        return FilterRewards(generated_agents_parallel_v0.parallel_env(max_cycles=30), filter)

    parallel_api_test(make(), num_cycles=30)
    parallel_seed_test(make, num_cycles=30)


@pytest.mark.filterwarnings("ignore")
def test_it_converts_to_the_turn_based_api():
    api_test(parallel_to_aec(FilterRewards(small())), num_cycles=20)


def test_a_short_game():
    env = small(cycles=1, render_mode="ansi")
    assert env.reset()[0]["agent_0"].tolist() == [1, 1]
    observations, paid, terminated, truncated, _ = env.step(MIXED)
    assert [each.tolist() for each in observations.values()] == [[0, 0], [0, 1], [1, 2], [2, 0]]
    assert list(paid.values()) == [2, 2, 0, -4]
    assert all(truncated.values()) and not any(terminated.values())
    assert env.render() == "cycle 1: ssca"
    with pytest.raises(InffraError, match="reset"):
        env.step(MIXED)


@pytest.mark.parametrize("bad", [{"agent_1": 3}, {"agent_1": -1}, {"agent_1": None}, {"bob": 0}])
def test_a_bad_action_changes_nothing(bad):
    env = small(render_mode="ansi")
    env.reset()
    with pytest.raises(InffraError, match=next(iter(bad))):
        env.step(MIXED | bad)
    assert env.render() == "cycle 0: cccc"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [0, 0, 0, 0]),
        ({"neighbours": 2}, [2, 1, -2, -1]),
        ({"neighbours": {"agent_0": ["agent_3"]}}, [-1, 2, 0, -4]),
        ({"filter": {"agent_3": "faf"}}, [2, 2, 0, 0]),
        ({"filter": lambda reward, mean: max(reward, mean)}, [2, 2, 0, 0]),
        ({"filter": "aligned", "neighbours": 2}, [2, 0.5, -3, 0.5]),
    ],
)
def test_filtered_rewards_by_hand(options, expected):
    env = FilterRewards(small(), **options)
    env.reset()
    _, filtered, _, _, infos = env.step(MIXED)
    assert list(filtered.values()) == expected
    assert [info["raw_reward"] for info in infos.values()] == [2, 2, 0, -4]


@pytest.mark.parametrize("neighbours", [2, None])
def test_the_papers_reading_is_the_scenarios(neighbours):
    env = FilterRewards(small(), "gf:0.5:1.5", neighbours=neighbours, mean_of="filtered")
    ring, raw = Ring(4, neighbours or 4), np.array([2.0, 2, 0, -4])
    for _episode in range(2):
        env.reset()
        latest = np.zeros(4)
        for filtered in rewards(env, 5):
            latest = ring.filter_in_turn(named("gf:0.5:1.5"), raw, latest)
            assert filtered == pytest.approx(latest)


@pytest.mark.parametrize(("name", "filters"), [("gf_int", 4), ("gf_sub", 4), ("gf_sv", 1)])
def test_tuning_outlives_an_episode_but_not_a_seed(name, filters):
    env = FilterRewards(small(), name)
    episodes = []
    for seed in 1, None, 1:
        env.reset(seed=seed)
        episodes.append(rewards(env, 30))
    assert episodes[0] == episodes[2] != episodes[1]
    assert episodes[0][0] == [2, 2, 0, -4] != episodes[1][0]
    assert len({id(filter) for filter in env.filters.values()}) == filters


class Spoilt(BaseParallelWrapper):
    reward = None

    def step(self, actions):
        observations, paid, *rest = self.env.step(actions)
        return observations, paid | ({"agent_3": self.reward} if self.reward else {}), *rest


@pytest.mark.parametrize("bad", [math.nan, math.inf, [1, 2]])
def test_a_bad_reward_names_its_agent_and_changes_nothing_learned(bad):
    plain, upset = (FilterRewards(Spoilt(small()), "gf_int") for _ in "ab")
    for env in plain, upset:
        env.reset(seed=0)
        rewards(env, 5)
    upset.env.reward = bad
    with pytest.raises(InffraError, match="the reward of 'agent_3' must be"):
        upset.step(MIXED)
    upset.env.reward = None
    assert rewards(upset, 10) == rewards(plain, 10)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"filter": "fav"}, "Did you mean 'faf'"),
        ({"filter": 3}, "is no filter"),
        ({"filter": {"agent0": "faf"}}, "Did you mean 'agent_0'"),
        ({"filter": InterdependentFilter(np.random.default_rng(0))}, "its own filter"),
        ({"neighbours": 5}, "there are 4 agents"),
        ({"neighbours": 1.5}, "whole number"),
        ({"neighbours": {"agent_0": ["bob"]}}, "unknown agent 'bob'"),
        ({"mean_of": "rwa"}, "Did you mean 'raw'"),
    ],
)
def test_bad_options_are_refused_at_once(options, message):
    with pytest.raises(SettingError, match=message):
        FilterRewards(small(), **options)


def test_a_game_goes_on_in_another_process():
    env = FilterRewards(small(environment="dynamic"), "gf_int")
    env.reset(seed=0)
    rewards(env, 5)
    code = f"import pickle, sys; print(pickle.load(sys.stdin.buffer).step({MIXED})[1])"
    output = subprocess.check_output([sys.executable, "-c", code], input=pickle.dumps(env))
    assert output.decode().strip() == str(env.step(MIXED)[1])


def test_supersuit_can_skip_frames():
    supersuit = pytest.importorskip("supersuit")
    env, steps = supersuit.frame_skip_v0(CommonsEnv(cycles=5), 2), 0
    env.reset(seed=0)
    while env.agents:
        env.step(dict.fromkeys(env.agents, 0))
        steps += 1
    assert steps == 3
