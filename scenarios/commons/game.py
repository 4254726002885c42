"""The rules of the commons game (Moriyama and Numao, section 4.1).

In each cycle every agent is selfish, cooperative or altruistic, and gains 3, 1 or -3. All then
pay the common cost, Δ (selfish agents - altruistic agents). Agents stand in a ring, and each
sees the last actions of its neighbours: itself and those who follow it.
"""

from typing import Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field, model_validator

from inffra.learning.filters import Floats
from inffra.learning.ring import check_ring
from inffra.learning.tabular import Indices
from inffra.validation import Strict

ACTIONS = ("selfish", "cooperative", "altruistic")
_GAIN = np.array([3.0, 1.0, -3.0])
_BURDEN = np.array([1.0, 0.0, -1.0])


class Game(Strict):
    """Arrays of actions have the agents on their last axis, after any number of runs."""

    environment: Literal["static", "dynamic"] = "static"
    agents: int = Field(10, ge=1)
    neighbours: int = Field(4, ge=1, description="The agent itself is one")
    cycles: int = Field(3000, ge=1)
    fade: int = Field(1500, ge=1, description="The cycle at which a dynamic Δ reaches 0")

    @model_validator(mode="after")
    def _neighbours_exist(self) -> Self:
        check_ring(self.agents, self.neighbours)
        return self

    def opening(self) -> Indices:
        """What agents see as the last actions before the first cycle."""
        return np.full(self.agents, ACTIONS.index("cooperative"))

    def delta(self, cycle: ArrayLike) -> Floats:
        """Δ, what one selfish act costs everyone. Cycles count from 0."""
        slope = 1 / self.fade if self.environment == "dynamic" else 0.0
        return np.maximum(0.0, 1 - slope * np.asarray(cycle, dtype=np.float64))

    def rewards(self, actions: Indices, cycle: int) -> Floats:
        burden = _BURDEN.take(actions).sum(axis=-1, keepdims=True)
        rewards: Floats = _GAIN.take(actions) - self.delta(cycle) * burden
        return rewards

    def optimum(self) -> Floats:
        """The highest sum of rewards in each cycle, which all earn by one and the same action."""
        cost = self.agents * self.delta(np.arange(self.cycles))[:, None] * _BURDEN
        best: Floats = self.agents * (_GAIN - cost).max(axis=-1)
        return best
