import numpy as np
import pytest

from inffra.errors import InffraError
from inffra.learning.streams import Streams
from inffra.learning.tabular import GradientBandit, QLearner


def test_q_learning_by_hand():
    learner = QLearner(np.random.default_rng(0), (2,), actions=3, states=2)
    learner.learn(np.array([2, 0]), [4, -2], [1, 0])
    learner.learn(np.array([1, 0]), [2, -2], [0, 1])
    assert learner.q.tolist() == [[[0, 0, 2], [0, 1.5, 0]], [[-1.5, 0, 0], [0, 0, 0]]]


def test_the_gradient_bandit_by_hand():
    bandit = GradientBandit(np.random.default_rng(0), (2,), actions=3)
    bandit.learn(np.array([0, 1]), [1, 100])
    assert bandit.preferences == pytest.approx(np.array([[0, -2, -2], [-4.5, 0, -4.5]]))
    bandit.learn(np.array([1, 1]), [0.3, 30])  # just the baselines
    assert bandit.preferences == pytest.approx(np.array([[0, -2, -2], [-4.5, 0, -4.5]]))


@pytest.mark.parametrize("kind", [QLearner, GradientBandit])
@pytest.mark.parametrize("shape", [(), (2, 3)])
def test_learners_find_the_best_action_and_a_nan_changes_nothing(kind, shape):
    options = {"states": 1} if kind is QLearner else {}
    plain, upset = (kind(np.random.default_rng(0), shape, actions=3, **options) for _ in "ab")
    best = []
    for _ in range(100):
        actions = plain.act()
        assert np.array_equal(upset.act(), actions)
        with pytest.raises(InffraError, match="finite"):
            upset.learn(actions, np.full(shape, np.nan), 0)
        for learner in plain, upset:
            learner.learn(actions, 5.0 * (actions == 1), 0)
        best.append(actions == 1)
    assert np.mean(best[50:]) > 0.9


def test_each_run_reads_its_own_stream_in_order():
    streams = Streams([np.random.default_rng(seed) for seed in (7, 8)])
    draws = np.hstack([streams.random((2, count)) for count in (1, 2000, 100, 5000, 3)])
    assert np.array_equal(draws[1], np.random.default_rng(8).random(7104))
