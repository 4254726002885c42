"""The commons as an experiment: batches of runs, their metrics and their curves."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from math import ceil

import numpy as np

from inffra.learning.filters import Floats
from inffra.learning.tuning import SelfTuningFilter
from inffra.simulation.world import Outcome, Trial

from .figures import draw
from .population import Settings, play

__all__ = ["USES_AGENTS", "Settings", "draw", "run_batch"]

USES_AGENTS = False
_FINAL_CYCLES = 200
_CURVE_POINTS = 300
_BATCH_BYTES = 2**26


def run_batch(trials: Sequence[Trial[Settings]]) -> list[Outcome]:
    """Play as many runs in lockstep as fit a modest amount of memory."""
    settings = trials[0].settings
    size = max(1, _BATCH_BYTES // settings.run_bytes())
    played = 0

    def advance(cycles: int) -> None:
        nonlocal played
        played += cycles
        trials[0].progress(played / (len(trials) * settings.cycles))

    seeds = [trial.world_seed for trial in trials]
    batches = (seeds[start : start + size] for start in range(0, len(seeds), size))
    return [outcome for batch in batches for outcome in _measure(settings, batch, advance)]


def _measure(
    settings: Settings, seeds: Sequence[int], advance: Callable[[int], None]
) -> list[Outcome]:
    """A point of a curve ends a stretch of cycles: its mean reward, and α and β at its end."""
    stretch = ceil(settings.cycles / _CURVE_POINTS)
    starts = np.arange(0, settings.cycles, stretch)
    ends = np.minimum(starts + stretch, settings.cycles)
    totals = np.empty((len(seeds), settings.cycles))
    points: dict[str, list[Floats]] = defaultdict(list)
    cycles = play(settings, seeds)
    for start, end in zip(starts, ends, strict=True):
        for number in range(start, end):
            cycle = next(cycles)
            totals[:, number] = cycle.rewards.sum(axis=-1)
        points["reward"].append(totals[:, start:end].mean(axis=-1))
        if isinstance(cycle.filter, SelfTuningFilter):
            points["alpha"].append(cycle.filter.alpha.mean(axis=-1))
            points["beta"].append(cycle.filter.beta.mean(axis=-1))
        advance(int(end - start) * len(seeds))
    curves = {name: np.transpose(values) for name, values in points.items()}
    return [
        Outcome(
            metrics={
                "final_reward": float(total[-_FINAL_CYCLES:].mean()),
                "mean_reward": float(total.mean()),
            },
            curves={name: values[run] for name, values in curves.items()},
            x=ends,
            x_label="cycle",
        )
        for run, total in enumerate(totals)
    ]
