import numpy as np
import pytest

from inffra.simulation.statistics import critical_t, interval


@pytest.mark.parametrize(
    ("freedom", "t"),
    [(1, 12.7062), (2, 4.3027), (3, 3.1824), (4, 2.7764), (9, 2.2622), (30, 2.0423), (999, 1.9623)],
)
def test_critical_values_are_those_of_the_table(freedom, t):
    assert critical_t(freedom) == pytest.approx(t, abs=5e-5)


def test_missing_values_are_left_out_and_one_value_has_no_margin():
    samples = np.array([[1, 5, np.nan], [2, np.nan, np.nan], [3, np.nan, np.nan]])
    mean, low, high = interval(samples)
    np.testing.assert_array_equal(mean, [2, 5, np.nan])
    np.testing.assert_allclose(high - mean, [4.3027 / 3**0.5, 0, np.nan], atol=1e-4)
    np.testing.assert_allclose(mean - low, high - mean)
