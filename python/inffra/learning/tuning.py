"""General Filters that learn their own α and β (Moriyama and Numao, sections 3.4 and 4.1).

Each holds the paper's Parameters Learning Module. Put one in front of any learner, the paper's
Reinforcement Learning Module, and the pair is the paper's agent. They differ in how a move of the
parameters is evaluated.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from inffra.learning.filters import Filter, Floats, Reward, aligned, finite, general, named
from inffra.learning.streams import Random, Shape
from inffra.learning.tabular import Indices, QLearner

_MOVES = np.array([0, 1, -1])  # keep, increase, decrease
_BOUNDS = 0, 2


class SelfTuningFilter(ABC):
    """A Filter that starts as No Filter. Calls change nothing; `adapt` once a cycle tunes it.

    With a `shape` it is that many independent filters, for rewards of that shape.
    """

    period = 1  # cycles between moves
    step = 0.1  # a move's size is uniform between 0 and this

    def __init__(self, random: Random, shape: Shape = ()) -> None:
        self._random, self._shape = random, shape
        pair = (*shape, 2)
        self._parameters = np.ones(pair)
        # α and β have a learner each. The state of both is the last pair of moves.
        self._learner = QLearner(random, pair, actions=len(_MOVES), states=len(_MOVES) ** 2)
        self._moves: Indices = np.zeros(pair, dtype=np.intp)
        self._score = np.zeros(shape)
        self._cycles = 0

    @property
    def alpha(self) -> Floats:
        """The slope below the mean."""
        return self._parameters[..., 0]

    @property
    def beta(self) -> Floats:
        """The slope above the mean."""
        return self._parameters[..., 1]

    def __call__(self, reward: Reward, mean: Reward, /) -> Reward:
        return general(reward, mean, self.alpha, self.beta)

    def adapt(self, reward: ArrayLike, filtered: ArrayLike) -> None:
        """End a cycle: credit the last move with its outcome, and move again if that is due."""
        self._score += self._evaluate(finite(reward), finite(filtered, "a filtered reward"))
        self._cycles += 1
        if self._cycles % self.period:
            return
        # No move was chosen for the first period. Crediting "keep" could fix the filter for good.
        if self._cycles > self.period:
            state = self._moves[..., :1] * len(_MOVES) + self._moves[..., 1:]
            self._learner.learn(self._moves, self._score[..., None], state)
        self._score = np.zeros(self._shape)
        self._moves = self._learner.act()
        change = _MOVES[self._moves] * self.step * self._random.random(self._moves.shape)
        self._parameters = np.clip(self._parameters + change, *_BOUNDS)

    @abstractmethod
    def _evaluate(self, reward: Floats, filtered: Floats) -> Floats:
        """What this cycle says about the last move."""


class InterdependentFilter(SelfTuningFilter):
    """GF-Int: a move earns the learner's own filtered reward, with its sign inverted."""

    def _evaluate(self, reward: Floats, filtered: Floats) -> Floats:
        return -filtered


class SubordinateFilter(SelfTuningFilter):
    """GF-Sub: a move earns the agent's raw rewards of the next ten cycles."""

    period = 10
    step = 1.0

    def _evaluate(self, reward: Floats, filtered: Floats) -> Floats:
        return reward


class SupervisedFilter(SelfTuningFilter):
    """GF-Sv: all agents share α and β, and a move earns the sum of their raw rewards.

    The agents are the last axis of `shape`, and `adapt` takes the rewards of all of them.
    """

    def __init__(self, random: Random, shape: Shape = ()) -> None:
        super().__init__(random, (*shape[:-1], 1) if shape else ())

    def _evaluate(self, reward: Floats, filtered: Floats) -> Floats:
        total: Floats = reward.reshape(*self._shape, -1).sum(axis=-1)
        return total


_TUNED: dict[str, Callable[[Random, Shape], Filter]] = {
    "gf_int": InterdependentFilter,
    "gf_sub": SubordinateFilter,
    "gf_sv": SupervisedFilter,
}


def for_group(name: str, random: Random, shape: Shape, *, neighbours: int, agents: int) -> Filter:
    """Any filter by name, for a group of known size: fixed, self-tuning, or plain "aligned"."""
    kind = name.strip().lower().replace("-", "_")
    if kind in _TUNED:
        return _TUNED[kind](random, shape)
    return aligned(neighbours, agents) if kind == "aligned" else named(name, _TUNED)
