import numpy as np
import pytest

from inffra.errors import SettingError
from inffra.learning.filters import GeneralFilter
from inffra.learning.ring import Ring, States


@pytest.mark.parametrize("neighbours", range(1, 8))
def test_filtering_in_stretches_equals_filtering_one_by_one(neighbours):
    rewards, latest = np.random.default_rng(0).normal(size=(2, 7))
    filter = GeneralFilter(0.3, 1.6)
    expected = latest.copy()
    for agent in range(7):
        mean = np.roll(expected, -agent)[:neighbours].mean()
        expected[agent] = filter(rewards[agent], mean)
    assert Ring(7, neighbours).filter_in_turn(filter, rewards, latest) == pytest.approx(expected)


@pytest.mark.parametrize("sightings", [60, 100])
def test_an_agent_is_in_the_same_state_just_when_it_sees_the_same(sightings):
    states = States(Ring(6, 4), (1, 6), actions=3, sightings=sightings)
    history = np.random.default_rng(0).integers(3, size=(60, 1, 6))
    numbers = [states(actions)[0, 4] for actions in history]
    views = [tuple(actions[0, [4, 5, 0, 1]]) for actions in history]
    assert len({*zip(numbers, views, strict=True)}) == len({*numbers}) == len({*views}) < 60
    assert max(numbers) < states.count == min(81, sightings)


@pytest.mark.parametrize("neighbours", [0, 4])
def test_neighbours_must_exist(neighbours):
    with pytest.raises(SettingError, match="from 1 to 3"):
        Ring(3, neighbours)
