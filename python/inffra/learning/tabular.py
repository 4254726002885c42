"""Arrays of independent learners that act in lockstep: one per element of a `shape`."""

from math import prod
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

from inffra.learning.boltzmann import pick, probabilities
from inffra.learning.filters import Floats, finite
from inffra.learning.streams import Random, Shape

Indices = NDArray[np.intp]


class Learner(Protocol):
    """Calls to `act` and `learn` alternate."""

    def act(self) -> Indices:
        """Each learner's next action."""

    def learn(self, actions: Indices, rewards: ArrayLike, states: ArrayLike) -> None:
        """Take in what the actions earned, and the states that they led to."""


class QLearner:
    """Q-learning from Q = 0 with Boltzmann choice. The defaults are Moriyama and Numao's."""

    def __init__(
        self,
        random: Random,
        shape: Shape,
        *,
        actions: int,
        states: int,
        start: ArrayLike = 0,
        rate: float = 0.5,
        discount: float = 0.5,
        temperature: float = 1,
    ) -> None:
        self._random, self._shape = random, shape
        self._rate, self._discount, self._temperature = rate, discount, temperature
        # Actions come first in memory: numpy reduces a short outer axis many times faster.
        self._q = np.zeros((actions, prod(shape) * states))
        self._origins = states * np.arange(prod(shape)).reshape(shape)
        self._here = self._origins + np.asarray(start)

    @property
    def q(self) -> Floats:
        """The tables, indexed by learner, state and action."""
        return self._q.T.reshape(*self._shape, -1, len(self._q))

    def act(self) -> Indices:
        values = self._q.take(self._here, axis=1).transpose(*range(1, len(self._shape) + 1), 0)
        return pick(probabilities(values, self._temperature), self._random.random(self._shape))

    def learn(self, actions: Indices, rewards: ArrayLike, states: ArrayLike) -> None:
        there = self._origins + np.asarray(states)
        target = finite(rewards) + self._discount * self._q.take(there, axis=1).max(axis=0)
        cells = actions * self._q.shape[1] + self._here
        self._q.put(cells, (1 - self._rate) * self._q.take(cells) + self._rate * target)
        self._here = there


class GradientBandit:
    """Softmax preferences that climb the gradient of reward, whatever the state.

    Rewards count against a running baseline, so a cost that all actions share drops out. No
    preference falls more than `floor` below the best, so a change in the world is still noticed.
    """

    def __init__(
        self,
        random: Random,
        shape: Shape,
        *,
        actions: int,
        rate: float = 2,
        baseline_rate: float = 0.3,
        floor: float = 4.5,
    ) -> None:
        self._random, self._shape = random, shape
        self._rate, self._baseline_rate, self._floor = rate, baseline_rate, floor
        self.preferences = np.moveaxis(np.zeros((actions, *shape)), 0, -1)
        self._chances = probabilities(self.preferences, 1)
        self._baseline = np.zeros(shape)

    def act(self) -> Indices:
        return pick(self._chances, self._random.random(self._shape))

    def learn(self, actions: Indices, rewards: ArrayLike, states: ArrayLike = 0) -> None:
        advantage = finite(rewards) - self._baseline
        self._baseline += self._baseline_rate * advantage
        taken = actions[..., None] == np.arange(self.preferences.shape[-1])
        self.preferences += self._rate * advantage[..., None] * (taken - self._chances)
        self.preferences -= self.preferences.max(axis=-1, keepdims=True)
        np.maximum(self.preferences, -self._floor, out=self.preferences)
        self._chances = probabilities(self.preferences, 1)
