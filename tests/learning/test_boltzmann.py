import math

import numpy as np
import pytest

from inffra.errors import InffraError
from inffra.learning.boltzmann import pick, probabilities, ranking

pytestmark = pytest.mark.filterwarnings("error")


def test_each_row_follows_the_formula():
    values = np.random.default_rng(0).normal(size=(2, 4, 3))
    weights = np.exp(values / 0.5)
    assert probabilities(values, 0.5) == pytest.approx(weights / weights.sum(-1, keepdims=True))


@pytest.mark.parametrize(
    ("values", "temperature", "expected"),
    [
        ([1e308, -1e308, 1e308], 1, [0.5, 0, 0.5]),
        ([1e6, 1e6 + math.log(3)], 1, [0.25, 0.75]),
        ([1, 2], 5e-324, [0, 1]),
        ([2, 1, 2], 0, [0.5, 0, 0.5]),
        ([math.inf, 0, -math.inf], 1, [1, 0, 0]),
    ],
)
def test_extremes_do_not_overflow(values, temperature, expected):
    assert probabilities(values, temperature) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("values", "temperature"), [([0, math.nan], 1), ([0], -1), ([0], math.nan)]
)
def test_nonsense_is_refused(values, temperature):
    with pytest.raises(InffraError):
        probabilities(values, temperature)


def test_no_draw_picks_what_has_no_chance():
    chances = np.tile([0, *[0.1] * 10, 0], (3, 1))
    assert pick(chances, [0, 0.55, np.nextafter(1, 0)]).tolist() == [1, 6, 10]


def test_choices_follow_the_probabilities():
    random = np.random.default_rng(0)
    orders = [ranking([0, math.log(3), math.log(4)], 1, random.gumbel(size=3)) for _ in range(3000)]
    assert np.mean([order[0] == 2 for order in orders]) == pytest.approx(0.5, abs=0.03)
    without_the_best = [order.index(1) < order.index(0) for order in orders]
    assert np.mean(without_the_best) == pytest.approx(0.75, abs=0.03)


def test_at_temperature_zero_only_ties_are_drawn():
    assert ranking([1, 2, 2], 0, [9.0, 0.1, 0.2]) == [2, 1, 0]
