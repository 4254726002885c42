"""Import a scenario's `world.py`, from any folder."""

import sys
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module, invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from inffra.errors import FileError, InffraError
from inffra.files import digest
from inffra.simulation.inputs import changed, digests, watched
from inffra.simulation.world import Outcome, Trial
from inffra.validation import Strict

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from inffra.simulation.results import Result

_inputs: dict[str, dict[str, str]] = {}


@dataclass(frozen=True)
class World:
    """What a world's module defines, with the optional parts filled in."""

    settings: type[BaseModel]
    run_batch: Callable[[Sequence[Trial[Any]]], Sequence[Outcome]]
    vectorised: bool
    draw: "Callable[[Result], Mapping[str, Figure]] | None"
    uses_agents: bool
    inputs: Mapping[str, str]
    """A digest of each file that was read as it was imported."""


def has_dynamics(folder: Path) -> bool:
    """Whether the scenario brings a Python world of its own."""
    return (folder / "world.py").is_file()


def load_world(folder: Path) -> World:
    """The scenario's own world, or the plain one if it has no `world.py`."""
    module = _import(folder) if has_dynamics(folder) else import_module("inffra.simulation.plain")
    vectorised = hasattr(module, "run_batch")
    if not vectorised and not hasattr(module, "run"):
        raise FileError(f"{folder / 'world.py'}: define run(trial) or run_batch(trials)")
    return World(
        settings=getattr(module, "Settings", Strict),
        run_batch=module.run_batch if vectorised else lambda trials: [*map(module.run, trials)],
        vectorised=vectorised,
        draw=getattr(module, "draw", None),
        uses_agents=getattr(module, "USES_AGENTS", True),
        inputs=_inputs.get(module.__name__, {}),
    )


def cause_of(error: BaseException, folder: Path) -> str:
    """One line about an exception, with the last place in the scenario's code that it passed."""
    if isinstance(error, InffraError):
        return str(error)
    if isinstance(error, SyntaxError):
        return f"{error.filename}:{error.lineno}: SyntaxError: {error.msg}"
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if Path(frame.filename).is_relative_to(folder)]
    last = (own or frames)[-1]
    return f"{last.filename}:{last.lineno}: {type(error).__name__}: {error}"


def _import(folder: Path) -> ModuleType:
    # The package is named after its place and its code, so that two scenarios never meet. If any
    # file that it has read is edited, it is imported anew.
    code = b"".join(source.read_bytes() for source in sorted(folder.glob("[!.]*.py")))
    name = f"inffra_scenario_{digest(bytes(folder) + code)}"
    while changed(_inputs.get(f"{name}.world", {}), folder):
        name += "_"
    package = ModuleType(name)
    package.__path__ = [str(folder)]
    sys.modules.setdefault(name, package)
    invalidate_caches()
    try:
        with watched() as paths:
            module = import_module(f"{name}.world")
    except Exception as error:
        raise FileError(cause_of(error, folder)) from error
    _inputs.setdefault(module.__name__, {}).update(digests(paths, folder))
    return module
