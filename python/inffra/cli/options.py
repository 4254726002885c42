"""Options and output that several commands share."""

import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, TextIO

import typer

from inffra.errors import SettingError
from inffra.text import printable

FilesArgument = Annotated[
    list[Path], typer.Argument(metavar="FILE...", help="Prolog files, loaded as one agent's.")
]
MemoryOption = Annotated[
    Path | None, typer.Option("--memory", metavar="FILE", help="What an agent has saved.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON to stdout.")]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Change a setting. May be repeated."),
]
ColumnOption = Annotated[
    list[str] | None,
    typer.Option(
        "--column",
        metavar="NAME=OTHER",
        help="The log's own name, or a dotted path, for a column. May be repeated.",
    ),
]
ContentOption = Annotated[
    str,
    typer.Option(
        "--content", metavar="prolog|json|text", help="How to read content that is a string."
    ),
]


def parse_columns(assignments: Iterable[str] | None) -> dict[str, str]:
    """The values of `--column NAME=OTHER`, by name."""
    return dict(_split(assignment, "--column", "NAME=OTHER") for assignment in assignments or ())


def parse_settings(assignments: Iterable[str] | None) -> dict[str, object]:
    """The values of `--set KEY=VALUE`, by key."""
    pairs = (_split(assignment, "--set", "KEY=VALUE") for assignment in assignments or ())
    return {key: _value(text) for key, text in pairs}


def parse_sweep(assignments: Iterable[str] | None) -> dict[str, list[object]]:
    """The values of `--sweep KEY=V1,V2`, by key."""
    sweep: dict[str, list[object]] = {}
    for assignment in assignments or ():
        key, text = _split(assignment, "--sweep", "KEY=V1,V2")
        listed = _value(f"[{text}]")  # JSON values may hold commas of their own
        values = listed if isinstance(listed, list) else map(_value, text.split(","))
        sweep.setdefault(key, []).extend(values)
    return sweep


def show(text: object, end: str = "\n", file: TextIO | None = None) -> None:
    """Print what may hold users' text, with no control character in it."""
    print(printable(text), end=end, file=file, flush=True)


def print_json(document: object) -> None:
    """Print strict JSON, which has no NaN or Infinity."""
    print(json.dumps(document, indent=2, allow_nan=False))


def _split(assignment: str, option: str, form: str) -> tuple[str, str]:
    key, equals, text = assignment.partition("=")
    if not (key.strip() and equals):
        raise SettingError(f"{option} {assignment}: write it as {option} {form}")
    return key.strip(), text


def _value(text: str) -> object:
    """JSON or a number such as `.5` where the text is one, and otherwise the text itself."""
    for parse in (json.loads, float):
        with suppress(ValueError):
            return parse(text)
    return text.strip()
