"""Scores on a scale where 1 is the best policy, and 0 the better of random play and no dealing."""

import random
import time
from contextlib import closing
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np

from small_worlds import WORLDS
from small_worlds.players import Best, Player, Random
from small_worlds.world import ENCOUNTERS, World

LAST = 100
_REFERENCE_REPEATS = 6


def earnings(world: World, make_player, seed, repeats=1):
    """The mean reward over all encounters, and over the last ones.

    The seed fixes the hidden parameters. Each repeat draws the encounters anew.
    """
    runs = []
    for repeat in range(repeats):
        rng = random.Random(seed)
        play = world.make(rng)
        rng.seed(f"{seed} {repeat}")
        runs.append([])
        with closing(make_player(world, seed + repeat)) as player:
            for t in range(ENCOUNTERS):
                runs[-1].append(play(player, t))
                player.end(runs[-1][-1])
    rewards = np.array(runs, dtype=float)
    return rewards.mean(), rewards[:, -LAST:].mean()


@cache
def references(name, seed):
    """The earnings of the best policy, of random play and of never dealing."""
    players = Best, Random, Player
    return tuple(earnings(WORLDS[name], player, seed, _REFERENCE_REPEATS) for player in players)


def timed_earnings(make_player, name, seed):
    start = time.process_time()
    return earnings(WORLDS[name], make_player, seed), time.process_time() - start


@dataclass(frozen=True)
class Score:
    """How a learner did in one world."""

    earned: np.ndarray
    """By seed, by player (the learner, and then the references), and overall or at the end."""
    speed: float
    """Encounters per CPU second."""

    @property
    def overall(self):
        return float(_scaled(self.earned)[0])

    @property
    def last(self):
        return float(_scaled(self.earned)[1])


class Mean(NamedTuple):
    value: float
    margin: float | None
    """Half the width of the 95% interval over seeds. One seed gives none."""


def means(scores):
    """The mean of a dict of scores, overall and at the end, with each held between 0 and 1.

    A score is a ratio of sums over seeds, so the interval comes from the jackknife.
    """
    earned = [score.earned for score in scores.values()]
    values, count = _clipped_mean(earned), len(earned[0])
    if count == 1:
        return tuple(Mean(float(value), None) for value in values)
    # Imported late, so that the worlds and the baselines load without the simulator.
    from inffra.simulation.statistics import critical_t

    partial = [_clipped_mean(np.delete(earned, seed, axis=1)) for seed in range(count)]
    margins = critical_t(count - 1) * np.sqrt((count - 1) * np.var(partial, axis=0))
    return tuple(map(Mean, values.tolist(), margins.tolist()))


def _scaled(earned):
    learner, best, at_random, absent = earned.mean(axis=0)
    floor = np.maximum(at_random, absent)
    return (learner - floor) / (best - floor)


def _clipped_mean(earned):
    return np.clip([_scaled(each) for each in earned], 0, 1).mean(axis=0)
