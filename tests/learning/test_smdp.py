"""SMDP Q-learning, against an SMDP whose solution comes from value iteration."""

import numpy as np
import pytest
from pytest import approx

from inffra.learning.smdp import OptionLearner

GAMMA = 0.8
# For each state and option: (chance, next state, duration, total reward). None is terminal.
SMDP = {
    "home": {
        "walk": [(1.0, "market", 3, 0)],
        "nap": [(0.5, "home", 1, 0), (0.5, None, 1, 2)],
    },
    "market": {
        "sell": [(0.8, None, 2, 10), (0.2, "home", 4, -4)],
        "browse": [(1.0, "market", 2, 1)],
    },
}


def discounted(reward, duration, gamma=GAMMA):
    return sum(gamma**step * reward / duration for step in range(duration))


def q_star():
    best = dict.fromkeys([*SMDP, None], 0.0)
    for _ in range(200):
        q = {
            (state, option): sum(
                chance * (discounted(reward, duration) + GAMMA**duration * best[after])
                for chance, after, duration, reward in outcomes
            )
            for state, options in SMDP.items()
            for option, outcomes in options.items()
        }
        best |= {state: max(q[state, option] for option in SMDP[state]) for state in SMDP}
    return q


def value(learner, state, option):
    entry = learner.q.get(state, {}).get(option)
    return entry.value if entry else 0.0


def test_it_converges_to_q_star():
    learner, random = OptionLearner(GAMMA), np.random.default_rng(0)
    state = "home"
    for _ in range(60_000):
        option = list(SMDP[state])[random.integers(2)]
        outcomes = SMDP[state][option]
        _, after, duration, reward = outcomes[int(random.random() >= outcomes[0][0])]
        best = max(value(learner, after, each) for each in SMDP[after]) if after else 0.0
        learner.update(state, option, 0.0, reward, duration, best)
        state = after or "home"
    expected = q_star()
    assert {key: value(learner, *key) for key in expected} == approx(expected, abs=0.15)


@pytest.mark.parametrize("gamma", [0, 0.5, 0.99, 1])
@pytest.mark.parametrize("duration", [1, 2, 7])
def test_the_papers_target_is_the_fixed_point(gamma, duration):
    target = discounted(6, duration, gamma) + gamma**duration * 2
    learner = OptionLearner(gamma)
    learner.update("s", "o", target, 6, duration, 2)
    assert value(learner, "s", "o") == approx(target)


@pytest.mark.parametrize("gamma", [0, 0.9, 1])
def test_an_option_of_no_steps_divides_nothing_by_zero(gamma):
    learner = OptionLearner(gamma)
    learner.update("s", "o", 2, 0, 0, 2)
    assert value(learner, "s", "o") == 2


def test_beyond_its_limit_it_forgets_the_stalest_state():
    learner = OptionLearner(GAMMA, limit=2)
    for state in "abac":
        learner.visit(state)
        learner.update(state, "o", 0, 1, 1, 0)
    assert set(learner.q) == set(learner.visits) == {"a", "c"}
