"""The regression behind each question, on rows of attributes."""

import math
import random

import numpy as np
import pytest

from inffra.learning.constants import Constants
from inffra.learning.examples import MEETING, PEER, TIME, Example, sampling_weight
from inffra.learning.gaussian_process import _workspace
from inffra.learning.kernel import Similarities
from inffra.learning.models import Amounts, Answers
from inffra.learning.rates import Rates
from inffra.learning.scales import surveyed

HINTS = [f"~hint {number}#" for number in range(20)]


def rows(count, seed=0):
    draws = random.Random(seed)
    clocks = ({PEER: "bo", MEETING: float(time), TIME: float(time)} for time in range(count))
    return [each | {name: draws.uniform(-1, 1) for name in HINTS} for each in clocks]


def total(row):
    return sum(row[name] for name in HINTS[:12])


def test_many_weak_attributes_add_up_to_a_forecast():
    model, draws = Answers(Constants(examples=24), lambda _: 1.0), random.Random(1)
    seen = rows(600)
    for row in seen[:500]:
        chance = 1 / (1 + math.exp(-2 * total(row)))
        model.learn("reply", row, "yes" if draws.random() < chance else "no")
    forecasts = model.predict("reply", seen[500:])
    right = [
        (each.chances["yes"] > 0.5) == (total(row) > 0)
        for each, row in zip(forecasts, seen[500:], strict=True)
    ]
    assert sum(right) >= 85


def test_and_to_an_amount():
    model, seen = Amounts(Constants(examples=24), lambda _: 1.0), rows(400)
    for row in seen[:300]:
        model.learn("worth", row, total(row), 8.0)
    means, _ = model.predict("worth", seen[300:], 8.0)
    assert np.std(means - list(map(total, seen[300:]))) < 1  # The amounts have 2.


def test_a_pattern_that_no_line_fits_is_left_to_the_gaussian_process():
    model = Answers(Constants(), lambda _: 1.0)
    seen = [{PEER: "bo", MEETING: 0.0, TIME: float(n), "x#": float(n % 5)} for n in range(150)]
    for row in seen:
        model.learn("reply", row, "yes" if row["x#"] % 2 else "no")
    chances = [each.chances["yes"] for each in model.predict("reply", seen[:5])]
    assert chances == pytest.approx([0, 1, 0, 1, 0], abs=0.05)


def test_similarities_that_are_kept_equal_those_worked_out_anew():
    weights = dict.fromkeys(HINTS, 0.1) | {PEER: 1.0}
    examples, draws = [Example(row, {}, 1.0) for row in rows(40)], random.Random(2)
    kept = Similarities(weights)
    for _ in range(20):
        some, fresh = draws.sample(examples, draws.randint(1, 30)), Similarities(weights)
        kept.update(some)
        fresh.update(some)
        assert np.array_equal(kept.matrix, fresh.matrix)


def forecasts_among_peers(before_each_call):
    model, draws, found = Answers(Constants(examples=16), lambda _: 1.0), random.Random(4), []
    for time in range(400):
        peer = draws.choice(["bo", "bo", "cy", f"stranger {time}"])
        row = award(time, draws.randint(0, 3 + time // 50)) | {PEER: peer}
        for asked in row, row | {"its bid:#": 20.0}, row | {PEER: "dee"}, row:
            before_each_call()
            found += model.predict("reply", [asked])
        before_each_call()
        model.learn("reply", row, "yes" if row["its bid:#"] < draws.randint(1, 4) else "no")
    return found


def test_posteriors_that_are_kept_equal_those_worked_out_anew():
    assert forecasts_among_peers(lambda: None) == forecasts_among_peers(_workspace.cache_clear)


@pytest.mark.parametrize("cycle", [1, 2, 3, 8])
def test_a_sample_stands_for_each_phase_of_a_cycle(cycle):
    for phase in range(cycle):
        weights = [sampling_weight(index, index) for index in range(2000 + phase, 6000, cycle)]
        assert np.mean(weights) == pytest.approx(1, abs=0.1)
        assert np.count_nonzero(weights) < len(weights) / 6


def test_a_scale_leaves_out_ids_and_absurd_numbers():
    seen = [
        {TIME: float(n), "id": f"po{n}", "kind": "ab"[n % 2], "bid#": 1e30 if n == 7 else n % 10.0}
        for n in range(50)
    ]
    scales = surveyed(seen, ["id", "kind", "bid#"])
    assert (scales["id"].recurrence, scales["kind"].recurrence) == (0, 1)
    assert scales["bid#"].values == (0, 9)


def award(time, price):
    return {PEER: "bo", MEETING: float(time), TIME: float(time), "its bid:#": float(price)}


def taught(chance, count, seed):
    """A model of a peer that finishes with a `chance` that may go by the time and by its bid."""
    model, draws = Answers(Constants(), lambda _: 1.0), random.Random(seed)
    for time in range(count):
        price = draws.randint(6, 14)
        answer = "done" if draws.random() < chance(time, price) else "failure"
        model.learn("reply to my award", award(time, price), answer)
    return model


def chances_by_price(model, time):
    forecasts = model.predict("reply to my award", [award(time, price) for price in range(6, 15)])
    return [each.chances["done"] for each in forecasts]


def test_luck_is_not_taken_for_an_effect_of_an_attribute():
    models = [taught(lambda *_: 0.7, 40, seed) for seed in range(10)]
    assert np.mean([np.ptp(chances_by_price(model, 40)) for model in models]) < 0.1


def test_a_real_effect_shows_through_the_noise():
    model = taught(lambda _, price: 0.85 if price > 10 else 0.15, 100, seed=0)
    chances = chances_by_price(model, 100)
    assert chances[-1] - chances[0] > 0.5


def test_a_jump_in_a_noisy_rate_is_soon_noticed():
    models = [taught(lambda time, _: 0.8 if time < 60 else 0.1, 68, seed) for seed in range(10)]
    assert np.mean([chances_by_price(model, 68) for model in models]) < 0.35


def test_rates_that_are_kept_equal_those_worked_out_anew():
    draws, kept, examples = random.Random(3), Rates(["a", "b", "c"]), []
    for time in range(60):
        examples.append(Example(award(time, 0), {draws.choice("abc"): 1.0}, 1.0))
        if time % 20 == 19:
            del examples[5]
        chances, deviation = kept.predict(examples, time + 1)
        fresh, its_deviation = Rates(kept.answers).predict(examples, time + 1)
        assert np.array_equal(chances, fresh) and deviation == its_deviation
