"""The files that a run really reads, from Python or from Prolog, wherever they are."""

import importlib.util
import os
import site
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import Any

import inffra
from inffra.files import PROLOG, digest

_opened: ContextVar[dict[str, bool] | None] = ContextVar("opened", default=None)
"""For each path, whether it was first opened to be read. What a run has written is no input."""


@contextmanager
def watched(in_prolog: bool = False) -> Iterator[set[str]]:
    """After the block, the set holds the files that this thread has read in it."""
    _install_hook()
    opened: dict[str, bool] = {}
    paths: set[str] = set()
    if in_prolog:
        from inffra.reasoner import call

        call("inputs", "watch")
    token = _opened.set(opened)
    try:
        yield paths
    finally:
        _opened.reset(token)
        paths.update(path for path, read in opened.items() if read)
        paths.update(call("inputs", "watched") if in_prolog else ())


def digests(paths: Iterable[str], folder: Path) -> dict[str, str]:
    """Those of the user's files among `paths`. The ones within `folder` go by their path there."""
    found = {}
    for path in map(_source, paths):
        if not any(map(path.is_relative_to, _installed())) or path.is_relative_to(folder):
            with suppress(OSError):
                name = path.relative_to(folder) if path.is_relative_to(folder) else path
                found[str(name)] = _digest(path)
    return found


def changed(inputs: Mapping[str, str], folder: Path) -> str | None:
    """One of `inputs` that is no longer as it was."""
    return next((name for name, was in inputs.items() if _digest(folder / name) != was), None)


def _digest(path: Path) -> str:
    """A file that a run has looked for in vain matters too."""
    return digest(path.read_bytes()) if path.is_file() else ""


def _source(path: str) -> Path:
    with suppress(ValueError):
        path = importlib.util.source_from_cache(path)
    return Path(path).resolve()


@cache
def _installed() -> list[Path]:
    """The folders of Python, its packages, inffra and the system."""
    ours = Path(inffra.__file__).parent, PROLOG
    others = *site.getsitepackages(), site.getusersitepackages(), "/proc", "/sys", "/dev"
    return [each.resolve() for each in (*ours, Path(os.__file__).parent, *map(Path, others))]


@cache
def _install_hook() -> None:
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and (opened := _opened.get()) is not None:
        path, _, flags = arguments
        if not isinstance(path, int):
            reads = not flags & (os.O_WRONLY | os.O_CREAT)
            opened.setdefault(str(Path(os.fsdecode(path)).absolute()), reads)
