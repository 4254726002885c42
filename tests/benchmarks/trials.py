"""Can the default agent learn a protocol that nobody tuned it for?

Each world is played for 500 encounters. A score of 1 is the best policy, and 0 is the better of
random play and never dealing. "Overall" includes the cost of learning. In the means, each score is
held between 0 and 1. With no arguments, the agent and a tabular learner both play both sets.
"""

import argparse
import json
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np
from measuring import show
from small_worlds import SETS, WORLDS
from small_worlds.players import Inffra, Tabular
from small_worlds.scoring import LAST, Score, means, references, timed_earnings
from small_worlds.world import ENCOUNTERS
from threadpoolctl import threadpool_limits

from inffra import InffraError

COLUMNS = "Overall", f"Last {LAST}"


def scores(names, seeds, jobs=1, *, tabular=False, **settings):
    """The `Score` of each named world, for an agent with `settings` or the tabular learner."""
    names, seeds = list(names), list(seeds)
    play = partial(timed_earnings, Tabular if tabular else partial(Inffra, **settings))
    runs = [name for name in names for _ in seeds], seeds * len(names)
    if jobs == 1:
        with threadpool_limits(1):
            return _collected(names, seeds, map(play, *runs))
    with ProcessPoolExecutor(jobs, get_context("spawn"), _use_one_thread) as pool:
        return _collected(names, seeds, pool.map(play, *runs))


def _use_one_thread():
    # The variables reach the libraries that are yet to load.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    threadpool_limits(1)


def _collected(names, seeds, results):
    """The references are played here, and not by the workers, so that their cache lasts."""
    collected = {}
    for name in names:
        earned, seconds = [], 0
        for seed in seeds:
            scale = references(name, seed)
            learner, spent = next(results)
            earned.append([learner, *scale])
            seconds += spent
        collected[name] = Score(np.array(earned), ENCOUNTERS * len(seeds) / seconds)
    return collected


def figures(learners):
    """A row for each world and for the mean, from the scores of each named learner."""
    table = {}
    for learner, results in learners.items():
        columns = [f"{learner}, {column.lower()}" for column in COLUMNS]
        for name, score in results.items():
            for column, value in zip(columns, (score.overall, score.last), strict=True):
                table[name, column] = round(value, 2) or 0  # Not "-0".
            table[name, f"{learner}, encounters per CPU second"] = score.speed
        for column, (value, margin) in zip(columns, means(results), strict=True):
            table["Mean", column] = round(value, 3)
            table["95% interval, ±", column] = margin and round(margin, 3)
    return table


def _setting(text):
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise argparse.ArgumentTypeError(f"write KEY=VALUE, not {text}")
    try:
        return key, json.loads(value)
    except json.JSONDecodeError:
        return key, value


def _arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("names", nargs="*", metavar="WORLD", help="play these in place of a whole set")
    add("--set", choices=SETS, help="default: tuning")
    add("--tabular", action="store_true", help="play the tabular learner in place of the agent")
    add("--seeds", nargs=2, type=int, default=[0, 6], metavar=("FIRST", "COUNT"))
    add("--jobs", type=int, default=1, metavar="N", help="how many processes play")
    add(
        "--with",
        dest="settings",
        action="append",
        default=[],
        type=_setting,
        metavar="KEY=VALUE",
        help="a setting of the agent, whose value is JSON or else text",
    )
    given = parser.parse_intermixed_args()
    known = SETS[given.set] if given.set else WORLDS
    if unknown := [name for name in given.names if name not in known]:
        choices = ", ".join(SETS[given.set or "tuning"])
        parser.error(f"no world is named {unknown[0]}. Choose from {choices}")
    if given.seeds[0] < 0 or given.seeds[1] < 1 or given.jobs < 1:
        parser.error("FIRST must be at least 0, and COUNT and N at least 1")
    if given.tabular and given.settings:
        parser.error("the tabular learner has no settings")
    return given


def main():
    given = _arguments()
    seeds = range(given.seeds[0], sum(given.seeds))
    everything = len(sys.argv) == 1
    for title in SETS if everything else [given.set or "tuning"]:
        learners = {}
        for tabular in (False, True) if everything else [given.tabular]:
            learners["Tabular" if tabular else "Agent"] = scores(
                given.names or SETS[title],
                seeds,
                given.jobs,
                tabular=tabular,
                **dict(given.settings),
            )
        if not given.names:
            print(f"\n### The {title} set")
        show(figures(learners))


if __name__ == "__main__":
    try:
        main()
    except InffraError as error:
        sys.exit(f"error: {error}")
