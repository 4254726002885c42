"""The files that decide an experiment's results: to send to workers, and to notice changes."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import inffra
from inffra.errors import FileError
from inffra.files import PROLOG, SCENARIOS, digest, read_text
from inffra.simulation.folder import LEDGER
from inffra.simulation.scenario import Scenario, Setup

# A folder that holds one of these is inffra's own output, or a virtual environment.
_MARKS = (LEDGER, "runs/experiment.json", "pyvenv.cfg")
_NEVER_INPUT = (".md", ".png", ".svg", ".pdf", ".log", ".out", ".pyc", "~")


def snapshot(scenario: Scenario, setups: Iterable[Setup]) -> dict[str, bytes]:
    """The files of the scenario's folder and those that it names, by path from the folder."""
    names = {str(path.relative_to(scenario.folder)) for path in _walk(scenario.folder)}
    names.update(name for setup in setups for name in setup.files)
    try:
        return {name: (scenario.folder / name).read_bytes() for name in sorted(names)}
    except OSError as error:
        raise FileError(f"{error.filename}: {error.strerror}") from None


@cache
def code_digest() -> str:
    """A name for inffra's own code, which is the same in a checkout and in a wheel."""
    python = Path(inffra.__file__).resolve().parent.rglob("*.py")
    sources = [*PROLOG.rglob("*.pl"), *(p for p in python if not p.is_relative_to(SCENARIOS))]
    return digest("".join(sorted(map(read_text, sources))).encode())


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, files in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if _holds_input(Path(parent, name))]
        for name in files:
            path = Path(parent, name)
            if not name.startswith(".") and not name.endswith(_NEVER_INPUT) and path.is_file():
                yield path


def _holds_input(folder: Path) -> bool:
    loops = folder.parent.resolve().is_relative_to(folder.resolve())
    marked = any((folder / mark).exists() for mark in _MARKS)
    return not (folder.name.startswith(".") or marked or loops)
