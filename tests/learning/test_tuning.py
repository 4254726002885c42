import copy
import pickle

import numpy as np
import pytest

from inffra.errors import InffraError, SettingError
from inffra.learning.filters import Filter, GeneralFilter
from inffra.learning.tuning import for_group

every_kind = pytest.mark.parametrize("name", ["gf_int", "gf_sub", "gf_sv"])


def new(name, shape=()):
    return for_group(name, np.random.default_rng(0), shape, neighbours=4, agents=10)


def history(filter, cycles, reward=lambda filter: 1.0, filtered=lambda filter: 1.0):
    """α and β after each cycle."""
    parameters = []
    for _ in range(cycles):
        filter.adapt(reward(filter), filtered(filter))
        parameters.append([filter.alpha, filter.beta])
    return np.array(parameters)


@every_kind
def test_it_starts_as_no_filter_and_then_is_a_general_filter(name):
    filter = new(name)
    assert isinstance(filter, Filter)
    assert filter(1.0, 3.0) == 1
    alpha, beta = history(filter, 50)[-1]
    assert (alpha, beta) != (1, 1)
    for reward in 1.0, 7.0:
        assert filter(reward, 3.0) == GeneralFilter(alpha, beta)(reward, 3.0)


@pytest.mark.parametrize(
    ("name", "period", "step"), [("gf_int", 1, 0.1), ("gf_sub", 10, 1), ("gf_sv", 1, 0.1)]
)
def test_moves_keep_their_time_size_and_bounds(name, period, step):
    parameters = history(new(name), 1000, lambda _: 0.0, lambda _: 0.0)
    moves = np.abs(np.diff(parameters, axis=0, prepend=[[1, 1]])).max(axis=1)
    assert np.gcd.reduce(np.flatnonzero(moves) + 1) == period
    assert 0.9 * step < moves.max() <= step
    assert 0 <= parameters.min() < parameters.max() <= 2


@pytest.mark.parametrize(("name", "rises"), [("gf_int", False), ("gf_sub", True), ("gf_sv", True)])
def test_each_evaluation_pulls_its_own_way(name, rises):
    """Raising α pays in raw and filtered reward alike. Only GF-Int inverts the sign."""
    filter = new(name, (40, 1))
    before = filter.alpha
    for cycle in range(300):
        if cycle % filter.period == 0:
            pay, before = 3 * np.sign(filter.alpha - before), filter.alpha
        filter.adapt(pay * rises, pay * (not rises))
    assert filter.alpha.mean() > 1.3 if rises else filter.alpha.mean() < 0.7


def test_a_supervisor_heeds_only_the_sum_and_sets_one_pair_for_all():
    even = history(new("gf_sv", (3,)), 30, lambda _: [1.0, 1.0, 1.0])
    assert even.shape == (30, 2, 1)
    assert np.array_equal(even, history(new("gf_sv", (3,)), 30, lambda _: [9.0, -6.0, 0.0]))


@every_kind
def test_calls_and_refused_rewards_change_nothing_and_copies_go_on_alike(name):
    filter = new(name)
    history(filter, 15)
    twins = copy.deepcopy(filter), pickle.loads(pickle.dumps(filter))
    filter(2.0, 5.0)
    for pair in (np.nan, 0), (0, np.inf):
        with pytest.raises(InffraError, match="finite"):
            filter.adapt(*pair)
    expected = history(filter, 40)
    assert all(np.array_equal(history(twin, 40), expected) for twin in twins)


def test_all_names_are_known_to_a_group():
    assert new("aligned")(1.0, 0.0) == pytest.approx(-0.2)
    assert new("faf") == GeneralFilter(0, 0)
    with pytest.raises(SettingError, match="Did you mean 'gf_int'"):
        new("gf_itn")
