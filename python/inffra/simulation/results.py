"""What an experiment found: figures with their intervals, tables and pictures."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import BaseModel

from inffra.errors import InffraError, SettingError
from inffra.files import PathLike, write_bytes
from inffra.simulation import output
from inffra.simulation.folder import Folder
from inffra.simulation.loading import cause_of
from inffra.simulation.output import Row, Summary
from inffra.simulation.scenario import Scenario, Setup, agent_settings
from inffra.simulation.statistics import Band, Estimate, Vector, interval
from inffra.simulation.tables import Table, label
from inffra.simulation.tasks import Record
from inffra.simulation.world import UserFile
from inffra.validation import unknown

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TABLES = "summary.json", "settings.json", "summary.csv", "runs.csv", "curves.csv"


@dataclass(frozen=True, repr=False)
class Report(ABC):
    """What a plain experiment and a sweep share."""

    scenario: Scenario
    seed: int
    runs: int
    resumed: int
    """How many runs were read from the output folder instead of being made again."""

    @abstractmethod
    def figures(self) -> Mapping[str, "Figure"]:
        """The pictures by name, the main one first."""

    @abstractmethod
    def _cells(self) -> Iterator[tuple["Result", str]]:
        """Each arm, at each point."""

    def __repr__(self) -> str:
        return self.summary()

    def summary(self) -> Summary:
        """Each arm's metrics as a text table."""
        runs = "one run" if self.runs == 1 else f"mean of {self.runs} runs ± 95% confidence"
        arms = {label(arm, result.point): result.metrics(arm) for result, arm in self._cells()}
        title = f"{self.scenario.name}, seed {self.seed}, {runs}"
        return output.summary_table(title, arms, self.runs)

    def rows(self) -> list[Row]:
        """The tidy table: a row for each point, arm and metric."""
        return [
            {**result.point, "arm": arm, "metric": name, **asdict(estimate)}
            for result, arm in self._cells()
            for name, estimate in result.metrics(arm).items()
        ]

    def to_json(self) -> dict[str, Any]:
        """What `inffra run --json` prints. Its settings are those that all arms share."""
        first, *others = (result.described(arm) for result, arm in self._cells())
        return {
            "scenario": self.scenario.name,
            "seed": self.seed,
            "runs": self.runs,
            "settings": {
                key: value
                for key, value in first.items()
                if all((key, value) in other.items() for other in others)
            },
            "arms": {
                label(arm, result.point): {
                    name: {"mean": estimate.mean, "ci95": [estimate.low, estimate.high]}
                    for name, estimate in result.metrics(arm).items()
                }
                for result, arm in self._cells()
            },
        }

    def plot(self, path: PathLike | None = None) -> "Figure":
        """The main picture, also written to `path` if that is given."""
        figure = next(iter(self.figures().values()))
        if path is not None:
            write_bytes(path, output.picture(path, figure))
        return figure

    def save(self, folder: PathLike) -> Path:
        """Write the tables, settings, transcripts and pictures into `folder`."""
        with Folder(folder) as out:
            self.write(out)
        return out.path

    def write(self, out: Folder) -> None:
        """As `save`. The tables are kept even if the pictures then fail."""
        files = dict(zip(TABLES, self._tables(), strict=True))
        for result, arm in self._cells():
            files.update(result._transcripts(arm))
        out.check(files)
        for name, text in files.items():
            out.write(name, text)
        for name, figure in self.figures().items():
            file = f"{output.file_name(name)}.png"
            out.write(file, output.picture(file, figure))

    def _tables(self) -> list[str]:
        cells = list(self._cells())
        settings = {label(arm, result.point): result.described(arm) for result, arm in cells}
        keys, ends = [*cells[0][0].point, "arm"], ["mean", "low", "high"]
        runs = (row for result, arm in cells for row in result._run_rows(arm))
        curves = (row for result, arm in cells for row in result._curve_rows(arm))
        return [
            output.json_text(self.to_json()),
            output.json_text(settings),
            output.csv_text([*keys, "metric", *ends], self.rows()),
            output.csv_text([*keys, "run", "metric", "value"], runs),
            output.csv_text([*keys, "curve", "x", *ends], curves),
        ]


@dataclass(frozen=True, repr=False)
class Result(Report):
    """The runs of each arm of a scenario."""

    setups: Mapping[str, Setup]
    records: Mapping[str, Sequence[Record]]
    point: Table = field(default_factory=dict)
    """Within a sweep, the values of the swept settings."""

    @property
    def arms(self) -> list[str]:
        return list(self.setups)

    def settings(self, arm: str) -> Any:
        """The world's `Settings` in this arm."""
        self._records(arm)
        return self.scenario.world.settings.model_validate(self.setups[arm].world)

    def described(self, arm: str) -> dict[str, Any]:
        """As JSON, all of the world's settings, and those of the agents that someone set."""
        world: BaseModel = self.settings(arm)
        files = {name: value.path for name, value in world if isinstance(value, UserFile)}
        described = world.model_dump(mode="json") | files
        if agents := self.setups[arm].agents:
            model = agent_settings().model_validate(agents)
            described |= model.model_dump(mode="json", include=set(agents))
        return described

    def values(self, arm: str, name: str) -> Vector:
        """A metric in each run. Arms meet the same worlds, so their runs compare in pairs."""
        if name not in (names := self._metric_names(arm)):
            raise unknown("metric", name, names)
        return np.array([record.metrics.get(name, np.nan) for record in self._records(arm)])

    def metric(self, arm: str, name: str) -> Estimate:
        """A metric's mean over the runs, with its interval."""
        return Estimate(*(end.item() for end in interval(self.values(arm, name)[:, None])))

    def metrics(self, arm: str) -> dict[str, Estimate]:
        """Every metric that has a value in some run."""
        estimates = {name: self.metric(arm, name) for name in self._metric_names(arm)}
        return {name: each for name, each in estimates.items() if not np.isnan(each.mean)}

    def curve(self, arm: str, name: str) -> Band:
        """A curve's mean over the runs, with its interval."""
        records = [record for record in self._records(arm) if name in record.curves]
        if not records:
            raise unknown("curve", name, self._curve_names(arm))
        longest = max(records, key=lambda record: len(record.curves[name]))
        samples = np.full((len(records), len(longest.curves[name])), np.nan)
        for row, record in zip(samples, records, strict=True):
            row[: len(record.curves[name])] = record.curves[name]
        x = np.arange(1.0, samples.shape[1] + 1) if longest.x is None else longest.x
        return Band(x, *interval(samples), longest.x_label)

    def curves(self, arm: str) -> dict[str, Band]:
        """Every curve of the arm."""
        return {name: self.curve(arm, name) for name in self._curve_names(arm)}

    def figures(self) -> Mapping[str, "Figure"]:
        from inffra.simulation.plots import draw_result

        if self.scenario.world.draw is None:
            return draw_result(self)
        try:
            return self.scenario.world.draw(self) or draw_result(self)
        except Exception as error:
            raise InffraError(f"cannot draw: {cause_of(error, self.scenario.folder)}") from error

    def _cells(self) -> Iterator[tuple["Result", str]]:
        return ((self, arm) for arm in self.arms)

    def _records(self, arm: str) -> Sequence[Record]:
        if arm not in self.records:
            raise unknown("arm", arm, self.records)
        return self.records[arm]

    def _metric_names(self, arm: str) -> dict[str, None]:
        return dict.fromkeys(name for record in self._records(arm) for name in record.metrics)

    def _curve_names(self, arm: str) -> dict[str, None]:
        return dict.fromkeys(name for record in self._records(arm) for name in record.curves)

    def _run_rows(self, arm: str) -> Iterator[Row]:
        for number, record in enumerate(self.records[arm]):
            for name, value in record.metrics.items():
                yield {**self.point, "arm": arm, "run": number, "metric": name, "value": value}

    def _curve_rows(self, arm: str) -> Iterator[Row]:
        for name, band in self.curves(arm).items():
            head = {**self.point, "arm": arm, "curve": name}
            for x, mean, low, high in np.stack([band.x, band.mean, band.low, band.high]).T.tolist():
                yield {**head, "x": x, "mean": mean, "low": low, "high": high}

    def _transcripts(self, arm: str) -> Iterator[tuple[str, str]]:
        folder = f"transcripts/{output.file_name(label(arm, self.point))}"
        for number, record in enumerate(self.records[arm]):
            for name, text in (record.files or {}).items():
                yield f"{folder}/{number}/{output.file_name(name)}", text


@dataclass(frozen=True, repr=False)
class Sweep(Report):
    """A `Result` for each combination of the swept settings."""

    over: Mapping[str, Sequence[Any]]
    results: Sequence[Result]

    def at(self, point: Table | None = None, /, **values: object) -> Result:
        """The result where the swept settings have these values."""
        wanted = {**(point or {}), **values}
        for result in self.results:
            if result.point == wanted:
                return result
        raise SettingError(f"{wanted} is no point of the sweep over {dict(self.over)}")

    def to_json(self) -> dict[str, Any]:
        """As for a plain experiment, and under `sweep` what each label in `arms` stands for."""
        return super().to_json() | {
            "sweep": {
                label(arm, result.point): {"arm": arm, "settings": dict(result.point)}
                for result, arm in self._cells()
            }
        }

    def figures(self) -> Mapping[str, "Figure"]:
        from inffra.simulation.plots import draw_sweep

        return draw_sweep(self)

    def _cells(self) -> Iterator[tuple[Result, str]]:
        return ((result, arm) for result in self.results for arm in result.arms)
