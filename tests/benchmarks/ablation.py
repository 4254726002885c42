"""What each mechanism of the default learner earns: the trials without it.

The worlds are the quicker ones of the tuning set. A mechanism that has a setting is turned off by
that, and any other by a patch.
"""

import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context
from unittest.mock import patch

from measuring import show
from small_worlds.scoring import means
from trials import COLUMNS, scores

WORLDS = (
    "three_tempers",
    "drifting_limit",
    "credit",
    "rare_wreck",
    "strangers",
    "tipping",
    "when_to_stop",
    "four_desks",
)
SEEDS = range(2)
WITHOUT = {
    "Nothing": ({}, {}),
    "Exploration": ({"exploration": 0}, {}),
    "Optimism in learned values": ({"passed_back": 0}, {}),
    "Floors under the weights": ({"variety": 0}, {}),
    "The early floors": ({"open_mind": 0}, {}),
    "Drift": ({"drift": 0}, {}),
    "Fitted weights": ({"parsimony": 1e9}, {}),
    "Parsimony": ({"parsimony": 0}, {}),
    "Local variances": ({}, {"inffra.learning.variances.PRIOR_REPEATS": 1e9}),
    "The linear model": ({}, {"inffra.learning.stacking.BLEND_PRIOR": 1e12}),
    "Tries of costly moves": ({}, {"inffra.agent.losses.due_for_trial": lambda *_: {}}),
    "The next encounter": ({}, {"inffra.agent.endings.heeds_last_move": lambda mind: False}),
}


def without(mechanism):
    settings, replaced = WITHOUT[mechanism]
    with ExitStack() as stack:
        for name, value in replaced.items():
            stack.enter_context(patch(name, value))
        results = scores(WORLDS, SEEDS, explanations=False, **settings)
    row = f"Without: {mechanism.lower()}"
    figures = zip(COLUMNS, means(results), strict=True)
    return {(row, column): round(value, 2) for column, (value, _) in figures}


if __name__ == "__main__":
    with ProcessPoolExecutor(os.cpu_count(), get_context("spawn")) as pool:
        show({key: value for rows in pool.map(without, WITHOUT) for key, value in rows.items()})
