"""Where a log keeps each column: under its own name, another, or a dotted path into JSON."""

import json
from collections.abc import Container, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from inffra.errors import SettingError

COLUMNS = ("conversation", "sender", "receiver", "performative", "content")

Places = dict[str, tuple[int, str]]
"""For each column, the index of its value in a row, and any path into that value."""

_USUAL = {name: (name,) for name in COLUMNS} | {
    "time": ("timestamp", "time"),
    "reward": ("reward",),
}


class _Decimal(float):
    """A number that keeps its spelling, since 1.10 is not the name 1.1."""

    def __init__(self, text: str) -> None:
        self._text = text

    def __str__(self) -> str:
        return self._text


decode = json.JSONDecoder(parse_float=_Decimal).decode


class Columns:
    """`names` holds the names to try for each of COLUMNS, the time and the reward."""

    def __init__(self, given: Mapping[str, str] | None) -> None:
        self.given: dict[str, str] = {}
        for column, other in (given or {}).items():
            if column not in _USUAL:
                cause = f"the name before = must be one of {', '.join(_USUAL)}"
                raise SettingError(f"--column {column}={other}: {cause}")
            if not isinstance(other, str) or (column in COLUMNS and not other.strip()):
                raise SettingError(f"--column {column}=: give the name that the log has for it")
            self.given[column] = other.strip().lower()
        self.names = _USUAL | {
            column: (other,) if other else () for column, other in self.given.items()
        }

    def places(self, keys: Sequence[str]) -> Places:
        """Those of the columns that a row with these keys has."""
        return {
            column: (keys.index(place[0]), place[1])
            for column, names in self.names.items()
            for name in reversed(names)
            if (place := _place(keys, name))
        }


def plain(names: Iterable[str]) -> list[str]:
    """Names as they are compared."""
    return [name.strip().lower() for name in names]


def cells_of(values: Sequence[Any], places: Places) -> dict[str, Any]:
    """The cell of each column, without the spaces around it."""
    cells = {}
    for column, (index, path) in places.items():
        cell = _follow(values[index], path) if path else values[index]
        cells[column] = cell.strip() if isinstance(cell, str) else cell
    return cells


def _follow(value: Any, path: str) -> Any:
    """What `path` leads to in JSON, or in JSON text. None if it leads nowhere."""
    while path:
        if isinstance(value, str):
            with suppress(ValueError, RecursionError):
                value = decode(value)
        if not isinstance(value, dict | list):
            return None
        pairs = value.items() if isinstance(value, dict) else enumerate(value)
        fields = {str(key).lower(): field for key, field in pairs}
        if not (place := _place(fields, path)):
            return None
        value, path = fields[place[0]], place[1]
    return value


def _place(keys: Container[str], path: str) -> tuple[str, str] | None:
    """A key may itself hold dots, as in a flattened export. The longest one counts."""
    key = path
    while key and key not in keys:
        key = key.rpartition(".")[0]
    return (key, path[len(key) + 1 :]) if key else None
