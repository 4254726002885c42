"""Logs of conversations: one step a row, in CSV or JSON Lines."""

import csv
import io
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from inffra.errors import FileError, InffraError, MessageError
from inffra.files import PathLike, write_text
from inffra.protocol.columns import COLUMNS, Columns, cells_of, plain
from inffra.protocol.contents import Contents
from inffra.protocol.rows import column_hint, read_rows, row_error
from inffra.protocol.times import Timeline
from inffra.reasoner import UNBOUNDED, Step, Term, atom

Steps = Sequence[str | Mapping[str, Any]]
"""Each is a `Step`, its text, or a row."""
Log = PathLike | Mapping[Any, Steps]

_Entry = TypeVar("_Entry")

_BATCH = 2000  # rows or steps a call to Prolog
_FORMULA = tuple("=+-@")
# Names that a spreadsheet would compute, or that a cell would not give back as they are.
_AWKWARD = re.compile(r"\A(?:[-=+@'\s]|\Z)|\s\Z|[\x00-\x1f]")


class Rewarded(NamedTuple):
    """A step, and the reward in its row."""

    step: Step
    reward: float | None


def read_log(
    path: Log, *, columns: Mapping[str, str] | None = None, content: str = "prolog"
) -> dict[str, list[Step]]:
    """The steps of each conversation in a log, in the order of their times or else their rows.

    `columns` gives the log's own name, or a dotted path, for any column. `content` says how to read
    content that is a string: as "prolog", "json" or "text".
    """
    return _read(path, columns, content, lambda text, _: Step(text, UNBOUNDED))


def read_step_texts(
    log: Log, columns: Mapping[str, str] | None, content: str
) -> dict[str, list[str]]:
    """Like `read_log`, but each step is only Prolog text, which takes a fifth of the memory."""
    return _read(log, columns, content, lambda text, _: text)


def read_rewarded(
    log: Log, columns: Mapping[str, str] | None, content: str, step: Callable[[str], Step]
) -> dict[str, list[Rewarded]]:
    """Like `read_log`, with the rewards. `step` reads the text of each step."""
    return _read(log, columns, content, lambda text, row: Rewarded(step(text), _reward(row)), step)


def write_log(path: PathLike, conversations: Mapping[Any, Steps]) -> None:
    """Write a log that reads back unchanged: JSON Lines if `path` ends in .jsonl, or else CSV."""
    steps = (
        (str(name), Step(step) if isinstance(step, str) else Step.from_json(step))
        for name, steps in conversations.items()
        for step in steps
    )
    text = io.StringIO()
    if Path(path).suffix.lower() in {".jsonl", ".ndjson"}:
        text.writelines(json.dumps(_record(*each), ensure_ascii=False) + "\n" for each in steps)
    else:
        csv.writer(text, lineterminator="\n").writerows([COLUMNS, *(_cells(*s) for s in steps)])
    write_text(path, text.getvalue())


def log_line(conversation: str, step: Step, time: float) -> str:
    """A line to append to a JSON Lines log. It is ASCII, and ends in a newline."""
    return json.dumps({"time": time} | _record(str(conversation), step)) + "\n"


def batches(
    conversations: Mapping[str, Sequence[str]], names: Iterable[str], size: int = _BATCH
) -> Iterator[tuple[list[str], str]]:
    """The named conversations, about `size` steps at a time: their names and their Prolog list."""
    remaining = iter(names)
    while True:
        batch, steps = [], 0
        for name in remaining:
            batch.append(name)
            steps += len(conversations[name])
            if steps >= size:
                break
        if not batch:
            return
        yield batch, "[" + ",".join(f"[{','.join(conversations[name])}]" for name in batch) + "]"


def _read(
    log: Log,
    columns: Mapping[str, str] | None,
    content: str,
    entry: Callable[[str, Mapping[str, Any]], _Entry],
    step: Callable[[str], Step] = Step,
) -> dict[str, list[_Entry]]:
    """What `entry` makes of each step's text and cells, by conversation."""
    layout, contents = Columns(columns), Contents(content)
    if not isinstance(log, Mapping):
        return _read_file(log, layout, contents, entry)
    conversations: dict[str, list[_Entry]] = {}
    for name, steps in log.items():
        entries = conversations.setdefault(str(name), [])
        if entries or isinstance(steps, str | Mapping):
            raise MessageError(f"conversation {name!r} must be given once, as a list of steps")
        for number, given in enumerate(steps, 1):
            try:
                if isinstance(given, Mapping):
                    row = cells_of(list(given.values()), layout.places(plain(map(str, given))))
                    entries.append(entry(_step_text(row, contents), row))
                else:
                    entries.append(entry(step(given), {}))
            except InffraError as error:
                raise type(error)(f"conversation {name!r}, step {number}: {error}") from None
    return conversations


def _read_file(
    path: PathLike,
    columns: Columns,
    contents: Contents,
    entry: Callable[[str, Mapping[str, Any]], _Entry],
) -> dict[str, list[_Entry]]:
    conversations: dict[str, list[_Entry]] = {}
    rows, timeline = read_rows(path, columns), Timeline()
    while batch := list(islice(rows, _BATCH)):
        contents.prepare(row.get("content") for _, row in batch)
        for number, row in batch:
            try:
                name = _name(_required(row, "conversation"))
                conversations.setdefault(name, []).append(entry(_step_text(row, contents), row))
                timeline.add(name, _text(row, "time") if "time" in row else None)
            except InffraError as error:
                raise row_error(path, number, str(error)) from None
    if not conversations:
        raise FileError(f"{path}: the log has no rows, and so no conversation")
    timeline.sort(conversations)
    return conversations


def _text(row: Mapping[str, Any], column: str) -> str:
    cell = row.get(column)
    if isinstance(cell, str):
        return cell
    if isinstance(cell, bool) or not isinstance(cell, int | float | None):
        hint = f"To take a part of it, give --column {column}={column}.KEY"
        raise MessageError(f"the {column} must be a string or a number. {hint}")
    return "" if cell is None else str(cell)


def _required(row: Mapping[str, Any], column: str) -> str:
    if text := _text(row, column):
        return text
    remark = ". Only a `do` has none" if column == "receiver" else ""
    hint = "" if column in row else f". {column_hint(column)}"
    raise MessageError(f"the {column} is empty{remark}{hint}")


def _reward(row: Mapping[str, Any]) -> float | None:
    if not (text := _text(row, "reward")):
        return None
    with suppress(ValueError):
        if math.isfinite(reward := float(text)):
            return reward
    raise MessageError(f"the reward {text[:60]!r} is not a finite number, such as -12.5")


def _step_text(row: Mapping[str, Any], contents: Contents) -> str:
    sender, performative = _required(row, "sender"), _required(row, "performative")
    if performative == "[|]":
        raise MessageError("[|] makes a list, and cannot be a performative")
    term = contents.term(row.get("content"))
    if performative != "do":
        parties = f"{_atom(sender)},{_atom(_required(row, 'receiver'))}"
    elif term and not _text(row, "receiver"):
        parties = _atom(sender)
    else:
        raise MessageError("a `do` has an action for its content, and no receiver")
    return f"{_atom(performative)}({parties}{term and ','}{term})"


@lru_cache(maxsize=4096)
def _atom(cell: str) -> str:
    return atom(_name(cell))


def _name(cell: str) -> str:
    """The text of a cell, unless `_cell` has written an awkward name there."""
    if not cell[0] == cell[-1] == "'":
        return cell
    try:
        name = Term.read(cell).name
    except InffraError:
        return cell
    return name if _cell(name) == cell else cell


def _cell(name: str) -> str:
    return atom(name) if _AWKWARD.search(name) else name


def _cells(conversation: str, step: Step) -> list[str]:
    content = step.content or ""
    return [
        _cell(conversation),
        _cell(step.sender),
        "" if step.receiver is None else _cell(step.receiver),
        _cell(step.performative),
        f"({content})" if content.startswith(_FORMULA) else content,
    ]


def _record(conversation: str, step: Step) -> dict[str, Any]:
    record = dict(zip(COLUMNS, _cells(conversation, step), strict=True))
    return record | {"receiver": record["receiver"] or None, "content": step.to_json()["content"]}
