"""Nested tables of settings, and the line of scenario.toml that each key came from."""

import json
import re
import tomllib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from inffra.errors import FileError, SettingError
from inffra.files import read_text
from inffra.validation import Model, checked, unknown

Table = Mapping[str, Any]
Key = tuple[str | int, ...]
"""The way to a value through nested tables and lists."""


class Mistake(SettingError):
    """A setting's error that knows which key is at fault."""

    def __init__(self, message: object, key: Key = ()) -> None:
        super().__init__(str(message))
        self.key = key


@dataclass(frozen=True)
class Layer:
    """Settings from one source: the table at `key` of `file`, or else the user's call."""

    values: Table
    file: Path | None = None
    key: Key = ()


def read_table(file: Path) -> Table:
    """The contents of a TOML file."""
    text = read_text(file)
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r" \(at line (\d+), column \d+\)", str(error))
        line = place[1] if place else len(text.splitlines())
        cause = str(error).rpartition(" (at ")[0]
        raise FileError(f"{file}:{line}: this is not valid TOML: {cause}") from None


def merged(*tables: Table) -> dict[str, Any]:
    """One table in which later values win, at every depth."""
    result: dict[str, Any] = {}
    for table in tables:
        for name, value in table.items():
            both = isinstance(value, Mapping) and isinstance(result.get(name), Mapping)
            result[name] = merged(result[name], value) if both else value
    return result


def nested(dotted: Table) -> dict[str, Any]:
    """The table in which a key `a.b` has become `b` within `a`."""
    parts = ((*name.partition("."), value) for name, value in dotted.items())
    return merged(
        *({head: nested({rest: value}) if dot else value} for head, dot, rest, value in parts)
    )


def label(arm: str, point: Table) -> str:
    """The name of an arm at a point of a sweep, such as `paper,gamma=0.9`."""
    return ",".join([arm, *(f"{key}={spelled(value)}" for key, value in point.items())])


def spelled(value: object) -> str:
    """A value as it is written after `--set KEY=`."""
    return value if isinstance(value, str) else json.dumps(value)


def validated(model: type[Model], values: Table) -> Model:
    """Like `checked`, for nested tables too, but raising a `Mistake`."""
    check_keys(model, values)
    try:
        return checked(model, values)
    except SettingError as error:
        message = str(error)

    def fails_alike(fewer: Any) -> bool:
        try:
            checked(model, fewer)
        except SettingError as error:
            return str(error) == message
        return False

    raise Mistake(message, _culprit(values, fails_alike))


def check_keys(kind: object, value: object, key: Key = ()) -> None:
    """Raise a `Mistake` for the first key in `value` that the type `kind` does not know."""
    if isinstance(kind, type) and issubclass(kind, BaseModel):
        for name, part in value.items() if isinstance(value, Mapping) else ():
            if name in kind.model_fields:
                check_keys(kind.model_fields[name].annotation, part, (*key, name))
            elif kind.model_config.get("extra") != "allow":
                raise Mistake(unknown("setting", name, kind.model_fields), (*key, name))
    elif get_origin(kind) in (dict, list):
        for index, part in _parts(value).items():
            check_keys(get_args(kind)[-1], part, (*key, index))


@contextmanager
def placed(*layers: Layer) -> Iterator[None]:
    """Give a `Mistake` the file and line of the last layer that sets its key."""
    try:
        yield
    except Mistake as mistake:
        wrong = mistake.key
        sources = [layer for layer in reversed(layers) if layer.values] or layers
        layer = max(sources, key=lambda source: _reach(source.values, wrong))
        if layer.file is None:
            raise SettingError(str(mistake)) from None
        key = (*layer.key, *wrong[: _reach(layer.values, wrong)])
        line = f":{_line_of(layer.file, key)}" if key else ""
        raise SettingError(f"{layer.file}{line}: {mistake}") from None


def _parts(value: object) -> Mapping[Any, object]:
    if isinstance(value, list):
        return dict(enumerate(value))
    return value if isinstance(value, Mapping) else {}


def _culprit(value: object, fails: Callable[[object], bool]) -> Key:
    """The key of the earliest and deepest part at which `value`, cut off there, still fails."""
    parts = list(_parts(value).items())

    def fails_with(count: int, last: object) -> bool:
        kept = dict([*parts[:count], (parts[count][0], last)])
        return fails(list(kept.values()) if isinstance(value, list) else kept)

    for count, (index, part) in enumerate(parts):
        if fails_with(count, part):
            return (index, *_culprit(part, partial(fails_with, count)))
    return ()


def _reach(value: object, key: Sequence[str | int]) -> int:
    """How many leading parts of `key` exist in `value`."""
    parts = _parts(value)
    return 1 + _reach(parts[key[0]], key[1:]) if key and key[0] in parts else 0


def _line_of(file: Path, key: Key) -> int:
    # tomllib keeps no positions, so parse ever more of the file until the key appears.
    lines = read_text(file).split("\n")
    start = 1
    for end in range(1, len(lines) + 1):
        with suppress(tomllib.TOMLDecodeError):
            if _reach(tomllib.loads("\n".join(lines[:end])), key) == len(key):
                break
            start = end + 1
    return start
