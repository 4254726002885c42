"""The agents of the commons: a learner behind a filter, for all agents of many runs at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from inffra.errors import LimitError, SettingError
from inffra.learning.filters import Filter, Floats
from inffra.learning.ring import Ring, States
from inffra.learning.streams import Random, Shape, Streams
from inffra.learning.tabular import GradientBandit, Indices, Learner, QLearner
from inffra.learning.tuning import SelfTuningFilter, for_group

from .game import ACTIONS, Game

_MOST_GIB = 8
_DIVERGED = 1e100


class Settings(Game):
    filter: str = "nf"
    mean_of: Literal["filtered", "raw"] = "filtered"
    learner: Literal["q", "bandit"] = "q"

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        self.new_filter(np.random.default_rng(0), ())
        if self.run_bytes() > _MOST_GIB * 2**30:
            raise LimitError(
                f"one run would need {self.run_bytes() / 2**30:.1f} GiB, and the limit is "
                f"{_MOST_GIB}. Set fewer agents, neighbours or cycles"
            )
        return self

    def run_bytes(self) -> int:
        """About how much memory one run takes."""
        combinations = len(ACTIONS) ** min(self.neighbours, 64)
        # A state takes a row of Q and, where states are numbered as they turn up, a key.
        row = 8 * len(ACTIONS) + (0 if combinations <= self.cycles else 100 + self.neighbours)
        table = row * min(combinations, self.cycles) if self.learner == "q" else 0
        return self.agents * (table + 800 + 24 * self.neighbours) + 8 * self.cycles

    def new_filter(self, random: Random, shape: Shape) -> Filter:
        return for_group(self.filter, random, shape, neighbours=self.neighbours, agents=self.agents)


@dataclass(frozen=True)
class Cycle:
    """What happened in one cycle, by run and agent."""

    actions: Indices
    rewards: Floats
    filtered: Floats
    filter: Filter
    """As it stood in this cycle, until the next is played."""


def play(settings: Settings, seeds: Sequence[int]) -> Iterator[Cycle]:
    """Play one run for each seed, in lockstep."""
    shape = len(seeds), settings.agents
    random = Streams([np.random.default_rng(seed) for seed in seeds])
    ring = Ring(settings.agents, settings.neighbours)
    states = States(ring, shape, actions=len(ACTIONS), sightings=settings.cycles + 1)
    learner: Learner
    if settings.learner == "bandit":
        learner = GradientBandit(random, shape, actions=len(ACTIONS))
    else:
        start = states(np.broadcast_to(settings.opening(), shape))
        learner = QLearner(random, shape, actions=len(ACTIONS), states=states.count, start=start)
    filter = settings.new_filter(random, shape)
    filtered = np.zeros(shape)
    for cycle in range(settings.cycles):
        actions = learner.act()
        rewards = settings.rewards(actions, cycle)
        if settings.mean_of == "raw":
            filtered = filter(rewards, ring.mean(rewards))
        else:
            filtered = ring.filter_in_turn(filter, rewards, filtered)
            if np.abs(filtered).max() > _DIVERGED:
                raise SettingError(
                    f"filter = {settings.filter!r} feeds on its own output and grows without "
                    "bound. Set mean_of = 'raw', or keep α and β between 0 and 2"
                )
        yield Cycle(actions, rewards, filtered, filter)
        learner.learn(actions, filtered, states(actions) if settings.learner == "q" else 0)
        if isinstance(filter, SelfTuningFilter):
            filter.adapt(rewards, filtered)
