import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inffra.errors import InffraError, SettingError
from inffra.learning.filters import Filter, GeneralFilter, aligned, named

rewards = st.floats(-1e9, 1e9)


@pytest.mark.parametrize(
    ("name", "below", "above"),
    [
        ("nf", 1, 7),
        ("af_below", 3, 7),
        ("af_above", 1, 3),
        ("faf", 3, 3),
        ("ef", -1, 7),
        ("ef:0.5", 0, 7),
        ("ef_opposite", 1, 11),
        ("ef_opposite:2", 1, 15),
        ("fef", -1, 11),
        ("gf:0.5:1.5", 2, 9),
        ("gf:-1:0", 5, 3),
        ("aligned:4:10", 3.4, 2.2),
        (" AF-Below ", 3, 7),
    ],
)
def test_what_each_filter_makes_of_1_and_7_when_the_mean_is_3(name, below, above):
    filter = named(name)
    assert isinstance(filter, Filter)
    assert type(filter(1, 3)) is float
    assert [filter(1, 3), filter(7, 3), filter(3, 3)] == pytest.approx([below, above, 3])
    assert filter(np.array([1.0, 7.0]), np.full(2, 3.0)) == pytest.approx([below, above])


@settings(derandomize=True)
@given(rewards, rewards)
def test_the_papers_three_formulas_hold_exactly(reward, mean):
    assert named("nf")(reward, mean) == reward
    assert named("faf")(reward, mean) == mean
    assert named("fef")(reward, mean) == 2 * reward - mean


@pytest.mark.parametrize("bad", [math.nan, math.inf, -math.inf, "much", None, 10**400])
@pytest.mark.parametrize("name", ["nf", "faf"])
def test_only_finite_numbers_are_filtered(name, bad):
    with pytest.raises(InffraError, match="a reward must be a finite number"):
        named(name)([1, bad], 0)
    with pytest.raises(InffraError, match="mean reward must be a finite number"):
        named(name)(0, bad)


def test_an_overflow_is_an_error():
    with pytest.raises(InffraError, match="filtered reward must be a finite"):
        GeneralFilter(2, 2)(1e308, -1e308)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("fav", "Did you mean 'faf'"),
        ("", "Choose from"),
        ("gf", "gf:ALPHA:BETA"),
        ("gf:1,2", "gf:ALPHA:BETA"),
        ("ef:a", "ef:DEGREE"),
        ("faf:1", "Write it as faf"),
        ("gf:nan:1", "must be finite"),
        ("aligned:11:10", "up to all 10 agents"),
    ],
)
def test_a_bad_name_says_what_to_write(name, message):
    with pytest.raises(SettingError, match=message):
        named(name)


@settings(derandomize=True)
@given(st.integers(2, 30), st.integers(0, 30), st.floats(-9, 9), st.floats(-9, 9))
def test_aligned_moves_an_agents_signal_as_the_mean_of_all(neighbours, others, gain, cost):
    before = np.arange(neighbours + others, dtype=float)
    after = before - cost
    after[0] += gain
    filter = aligned(neighbours, neighbours + others)
    old, new = (filter(each[0], each[:neighbours].mean()) for each in (before, after))
    assert new - old == pytest.approx(after.mean() - before.mean(), abs=1e-9)
