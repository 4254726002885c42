"""Run a scenario's arms, at one point or over a grid of settings."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import nullcontext
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from joblib import cpu_count
from pydantic_core import to_jsonable_python

from inffra.errors import SettingError
from inffra.files import PathLike
from inffra.simulation.folder import Folder
from inffra.simulation.plan import Options, Plan
from inffra.simulation.results import Report, Result, Sweep
from inffra.simulation.scenario import Scenario
from inffra.simulation.tables import Table, spelled
from inffra.simulation.workers import run_here, run_in_processes
from inffra.validation import checked

Reported = TypeVar("Reported", bound=Report)


def run(scenario: PathLike, *, out: PathLike | None = None, **options: Any) -> Result:
    """Run each arm of a scenario several times. `scenario` is a built-in name or a folder.

    Run k depends only on the seed and k, and all arms meet the same worlds. The options are:

    - `arms`: the names of the arms; by default, the scenario's usual ones.
    - `runs`, `seed`: how many runs of each arm (by default the scenario says), from which seed.
    - `settings`: those of the world or the agents, by key. Any other keyword is a setting too.
    - `jobs`: how many processes to use; by default, one for each core.
    - `scheduler`: instead, a Dask `Client`, a cluster, or the address of a scheduler.
    - `out`: a folder that keeps each run as it ends, and then the tables and pictures. The same
      call carries on where an interrupted one stopped.
    - `transcripts`: how many runs of each arm keep their conversations; by default one.
    - `progress`: whether to show a progress bar on a terminal.
    """
    return _carry_out(scenario, {}, out, lambda plan: plan.results()[0], **options)


def sweep(
    scenario: PathLike,
    over: Mapping[str, Iterable[object]],
    *,
    out: PathLike | None = None,
    **options: Any,
) -> Sweep:
    """Like `run`, for each combination of the values that `over` lists for some settings."""
    grid = {key: _distinct(key, values) for key, values in over.items()}
    if not grid:
        raise SettingError("a sweep needs a setting to vary, such as {'gamma': [0.8, 0.9]}")

    def swept(plan: Plan) -> Sweep:
        shape = plan.options
        return Sweep(plan.scenario, shape.seed, shape.runs, plan.resumed, grid, plan.results())

    return _carry_out(scenario, grid, out, swept, **options)


def _distinct(key: str, values: Iterable[object]) -> list[Any]:
    if isinstance(values, str) or not isinstance(values, Iterable) or not (listed := list(values)):
        raise SettingError(f"the sweep over {key} needs a list of values")
    numbers = [value.item() if isinstance(value, np.generic) else value for value in listed]
    plain = to_jsonable_python(numbers, fallback=str)
    return list({spelled(value): value for value in plain}.values())


def _carry_out(
    name: PathLike,
    over: Mapping[str, list[Any]],
    out: PathLike | None,
    report: Callable[[Plan], Reported],
    /,
    *,
    arms: Iterable[str] | None = None,
    runs: int | None = None,
    seed: int = 0,
    settings: Table | None = None,
    jobs: int | None = None,
    scheduler: object = None,
    transcripts: int = 1,
    progress: bool = True,
    **more_settings: object,
) -> Reported:
    scenario = Scenario.find(name)
    scenario.check_names()
    settings = {**(settings or {}), **more_settings}
    if twice := sorted(settings.keys() & over.keys()):
        raise SettingError(f"{twice[0]} is both set and swept. Choose one")
    if jobs is not None and scheduler is not None:
        raise SettingError("give either jobs or a scheduler, not both")
    numbers = {
        "runs": scenario.manifest.runs if runs is None else runs,
        "seed": seed,
        "transcripts": transcripts,
        "jobs": cpu_count() if jobs is None else jobs,
    }
    plan = Plan(scenario, scenario.chosen_arms(arms), settings, over, checked(Options, numbers))
    if out is not None and Path(out).resolve() == scenario.folder:
        raise SettingError(f"{out} is the scenario itself. Keep results in {Path(out, 'out')}")
    with nullcontext() if out is None else Folder(out) as folder:
        if folder:
            plan.resume(folder)
        with plan.bar if progress else nullcontext():
            _execute(plan, scheduler)
        reported = report(plan)
        if folder:
            reported.write(folder)
    return reported


def _execute(plan: Plan, scheduler: object) -> None:
    tasks = plan.tasks(plan.options.jobs)
    jobs = min(plan.options.jobs, len(tasks))
    if tasks and scheduler is not None:
        from inffra.simulation.cluster import run_on_cluster

        run_on_cluster(plan, scheduler)
    elif jobs > 1:
        run_in_processes(tasks, plan.scenario.folder, plan, jobs)
    else:
        run_here(tasks, plan.scenario.folder, plan)
