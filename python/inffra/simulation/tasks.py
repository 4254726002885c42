"""The work that is sent to a process or a cluster, and what comes back."""

import math
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from inffra.errors import InffraError
from inffra.files import read_text
from inffra.simulation.inputs import digests, watched
from inffra.simulation.loading import cause_of, load_world
from inffra.simulation.scenario import Setup
from inffra.simulation.statistics import Vector
from inffra.simulation.world import Outcome, Trial

TRANSCRIPT = "transcript.csv"


@dataclass(frozen=True)
class Task:
    """Some runs of one arm, at one point of a sweep."""

    label: str
    setup: Setup
    seed: int
    numbers: tuple[int, ...]
    transcripts: int
    """Runs with a number below this keep their transcript."""

    def __str__(self) -> str:
        first, last = self.numbers[0], self.numbers[-1]
        runs = f"run {first}" if first == last else f"runs {first} to {last}"
        return f"arm {self.label}, seed {self.seed}, {runs}"


@dataclass(frozen=True)
class Record:
    """An outcome as plain data, the same after a trip to a worker or to the disk."""

    metrics: Mapping[str, float]
    curves: Mapping[str, Vector]
    x: Vector | None
    x_label: str
    files: Mapping[str, str] | None
    """None where they were not asked for."""
    inputs: Mapping[str, str]
    """A digest of each file that the run has read."""


def perform(task: Task, folder: Path, progress: Callable[[float], None]) -> list[Record]:
    """Run `task`. A failure is an InffraError that names the arm, the seed and the cause."""
    world = load_world(folder)
    setup = task.setup
    try:
        settings = world.settings.model_validate(setup.world)
        trials = [
            Trial(
                settings=settings,
                folder=folder,
                arm=setup.arm,
                agent_settings=dict(setup.agents),
                seed=task.seed,
                number=number,
                transcripts=number < task.transcripts,
                progress=progress,
            )
            for number in task.numbers
        ]
        with watched(in_prolog=world.uses_agents) as paths:
            outcomes = world.run_batch(trials)
        inputs = {**world.inputs, **digests(paths, folder)}
        if len(outcomes) != len(trials) or not all(isinstance(o, Outcome) for o in outcomes):
            raise InffraError(f"{folder / 'world.py'}: return one Outcome for each trial")
        pairs = zip(trials, outcomes, strict=True)
        return [_record(outcome, trial.transcripts, inputs) for trial, outcome in pairs]
    except (Exception, SystemExit) as error:
        ours = type(error).__module__ == InffraError.__module__
        kind = type(error) if ours else InffraError
        raise kind(f"{task}: {cause_of(error, folder)}") from error


def _record(outcome: Outcome, with_files: bool, inputs: Mapping[str, str]) -> Record:
    metrics = {name: float(value) for name, value in outcome.metrics.items()}
    for name, value in metrics.items():
        if math.isinf(value):
            raise InffraError(f"the metric {name!r} is infinite. Use NaN for no value")
    x = None if outcome.x is None else np.array(outcome.x, float)
    curves = {name: np.array(values, float) for name, values in outcome.curves.items()}
    for name, curve in curves.items():
        if curve.ndim != 1 or (x is not None and x.shape != curve.shape):
            raise InffraError(f"the curve {name!r} must be one number for each x")
    files = _files(outcome) if with_files else None
    return Record(metrics, curves, x, outcome.x_label, files, inputs)


def _files(outcome: Outcome) -> dict[str, str]:
    if not outcome.transcripts:
        return dict(outcome.files)
    from inffra.protocol.logs import write_log

    with tempfile.TemporaryDirectory() as scratch:
        write_log(Path(scratch, TRANSCRIPT), outcome.transcripts)
        return {TRANSCRIPT: read_text(Path(scratch, TRANSCRIPT)), **outcome.files}
