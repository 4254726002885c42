"""JSON data as Prolog text, and back from the replies of bridge/terms.pl."""

import math
from collections.abc import Mapping
from typing import Any

from inffra.errors import LimitError, MessageError
from inffra.reasoner.quoting import atom

_CONSTANTS = {"true": True, "false": False, "null": None}
_WRITTEN = {value: f"@({name})" for name, value in _CONSTANTS.items()}
_LARGEST = 10**4300
"""Python neither reads nor writes an integer with more digits."""


def too_large(max_size: int) -> LimitError:
    return LimitError(f"a message is larger than {max_size:,} bytes")


def prolog_text(data: object, max_size: int, max_depth: int, depth: int = 0) -> str:
    """`data` as a term that stands at `depth`. Its size is about that of its compact JSON."""
    room = max_size

    def written(value: object, path: tuple[object, ...]) -> str:
        nonlocal room
        room -= 1
        if isinstance(value, str):
            room -= 2 + len(value[: max_size + 1].encode(errors="replace"))
        if room < 0:
            raise too_large(max_size)
        if isinstance(value, str):
            return atom(str.__str__(value))
        if isinstance(value, int | float) and not isinstance(value, bool):
            digits = _number(value, path)
            room -= len(digits)
            return digits
        if depth + len(path) >= max_depth and value != []:
            raise LimitError(f"a term is nested more than {max_depth:,} deep")
        if value is None or isinstance(value, bool):
            room -= 4
            return _WRITTEN[value]
        if isinstance(value, list | tuple):
            return f"[{','.join([written(item, (*path, at)) for at, item in enumerate(value)])}]"
        if not isinstance(value, Mapping):
            raise _not_json(path, f"is of the type {type(value).__name__}")
        fields = []
        for key, item in value.items():
            if not isinstance(key, str):
                raise _not_json(path, f"has a key of the type {type(key).__name__}")
            fields.append(f"{written(key, path)}: {written(item, (*path, key))}")
        return f"json{{{','.join(fields)}}}"

    try:
        text = written(data, ())
    except RecursionError:
        raise LimitError("a term is nested too deep for Python") from None
    if room < 0:
        raise too_large(max_size)
    return text


def _number(value: float, path: tuple[object, ...]) -> str:
    if isinstance(value, float):
        if not math.isfinite(value):
            raise _not_json(path, f"is {value}")
        if not value.is_integer():
            return repr(float(value))
    elif abs(value) >= _LARGEST:
        raise LimitError("an integer has more than 4,300 digits")
    return str(int(value))


def _not_json(path: tuple[object, ...], fault: str) -> MessageError:
    place = f"the value at {'.'.join(map(str, path))[:80]!r}" if path else "the content"
    return MessageError(f"{place} {fault}, which JSON does not allow")


def python_data(reply: Any) -> Any:
    """The data that `data/2` has taken apart."""
    if not isinstance(reply, list):
        return reply
    kind, *parts = reply
    if kind in _CONSTANTS:
        return _CONSTANTS[kind]
    values = list(map(python_data, parts))
    return values if kind == "array" else dict(zip(values[::2], values[1::2], strict=True))
