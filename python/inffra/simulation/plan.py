"""Which runs an experiment needs, which of them are done, and how the rest divide into tasks."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

from pydantic import Field
from pydantic_core import to_jsonable_python
from rich import progress
from rich.console import Console

from inffra.files import digest
from inffra.simulation.checkpoint import Checkpoint, Fingerprint
from inffra.simulation.folder import Folder
from inffra.simulation.results import TABLES, Result
from inffra.simulation.scenario import Scenario
from inffra.simulation.snapshot import code_digest, snapshot
from inffra.simulation.tables import Table, label
from inffra.simulation.tasks import Record, Task
from inffra.simulation.world import UserFile
from inffra.text import one_line
from inffra.validation import Strict

_LARGEST_BATCH = 200  # bounds a vectorised world's memory, and what an interruption undoes


class Options(Strict):
    """The numbers that shape an experiment."""

    runs: int = Field(ge=1)
    seed: int = Field(ge=0)
    transcripts: int = Field(ge=0)
    jobs: int = Field(ge=1)


class Plan:
    """Every run of every arm at every point, and the ledger in which workers enter them."""

    def __init__(
        self,
        scenario: Scenario,
        arms: Sequence[str],
        settings: Table,
        over: Mapping[str, Sequence[Any]],
        options: Options,
    ) -> None:
        self.scenario, self.options = scenario, options
        self._arms, self._settings, self._over = arms, settings, over
        self._points = [dict(zip(over, values, strict=True)) for values in product(*over.values())]
        self.setups = {
            label(arm, point): scenario.setup(arm, {**settings, **point})
            for point in self._points
            for arm in arms
        }
        self._records: dict[tuple[str, int], Record] = {}
        self._checkpoint: Checkpoint | None = None
        self.resumed = 0
        self.bar = _progress_bar()
        total = len(self.setups) * options.runs
        self._row = self.bar.add_task(one_line(scenario.name), total=total, finished_runs=0)

    def resume(self, out: Folder) -> None:
        """Keep runs in `out` from now on, and take up those that it already holds."""
        out.check(TABLES)
        self._checkpoint = Checkpoint(out, self._fingerprint(), self.scenario.folder)
        for name, number in product(self.setups, range(self.options.runs)):
            record = self._checkpoint.load(name, number)
            if record and (record.files is not None or number >= self.options.transcripts):
                self._records[name, number] = record
        self.resumed = len(self._records)
        self.bar.reset(self._row, completed=self.resumed, finished_runs=self.resumed)

    def tasks(self, workers: int) -> list[Task]:
        """The runs still to make. Low numbers come first, so that all arms advance together."""
        missing = defaultdict(list)
        for name, number in product(self.setups, range(self.options.runs)):
            if (name, number) not in self._records:
                missing[name].append(number)
        tasks = []
        seed, transcripts = self.options.seed, self.options.transcripts
        for name, numbers in missing.items():
            share = math.ceil(len(numbers) / math.ceil(workers / len(missing)))
            size = min(share, _LARGEST_BATCH) if self.scenario.world.vectorised else 1
            for start in range(0, len(numbers), size):
                batch = tuple(numbers[start : start + size])
                tasks.append(Task(name, self.setups[name], seed, batch, transcripts))
        return sorted(tasks, key=lambda task: task.numbers)

    def keep(self, task: Task, records: Sequence[Record]) -> None:
        for number, record in zip(task.numbers, records, strict=True):
            if self._checkpoint:
                self._checkpoint.save(task.label, number, record)
            self._records[task.label, number] = record
        self.advance(0)

    def advance(self, runs: float) -> None:
        finished = len(self._records)
        self.bar.update(self._row, completed=finished + runs, finished_runs=finished)

    def results(self) -> list[Result]:
        """A result for each point, once every run is in."""
        seed, runs = self.options.seed, self.options.runs
        results = []
        for point in self._points:
            names = {arm: label(arm, point) for arm in self._arms}
            setups = {arm: self.setups[name] for arm, name in names.items()}
            records = {
                arm: [self._records[name, number] for number in range(runs)]
                for arm, name in names.items()
            }
            results.append(Result(self.scenario, seed, runs, self.resumed, setups, records, point))
        return results

    def _fingerprint(self) -> Fingerprint:
        inside = snapshot(self.scenario, ())
        named = snapshot(self.scenario, self.setups.values())
        for setup in self.setups.values():
            for value in setup.world.values():
                if isinstance(value, UserFile):
                    named[value.path] = value.text.encode()
        return Fingerprint(
            scenario=str(Path(self.scenario.name, self.scenario.file.name)),
            seed=self.options.seed,
            settings=to_jsonable_python(self._settings, fallback=repr),
            sweep=self._over,
            files={name: digest(contents) for name, contents in inside.items()},
            named={name: digest(named[name]) for name in named if name not in inside},
            inffra=code_digest(),
        )


def _progress_bar() -> progress.Progress:
    console = Console(stderr=True)
    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TextColumn("{task.fields[finished_runs]}/{task.total} runs"),
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not (console.is_terminal or console.is_jupyter),
    )
