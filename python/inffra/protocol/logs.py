"""Logs of conversations: one step a row, in CSV or JSON Lines."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path

from inffra.errors import FileError, InffraError, LimitError, MessageError
from inffra.files import PathLike, write_text
from inffra.protocol.rows import COLUMNS, read_rows, row_error
from inffra.protocol.times import Timeline
from inffra.reasoner import UNBOUNDED, Step, Term, atom, call, string
from inffra.reasoner.terms import MAX_DEPTH, MAX_SIZE

_BATCH = 2000  # rows or steps a call to Prolog
_COMMAS = re.compile(r"[-+]?\d[\d. ]*,[\d.,]*\d([eE][-+]?\d+)?")
_FORMULA = tuple("=+-@")
# Names that a spreadsheet would compute, or that a cell would not give back as they are.
_AWKWARD = re.compile(r"\A(?:[-=+@'\s]|\Z)|\s\Z|[\x00-\x1f]")


def read_log(path: PathLike) -> dict[str, list[Step]]:
    """The steps of each conversation in a log, in the order of their times or else their rows."""
    return {name: list(map(Step, texts)) for name, texts in read_step_texts(path).items()}


def write_log(path: PathLike, conversations: Mapping[str, Sequence[Step]]) -> None:
    """Write a log that reads back unchanged: JSON Lines if `path` ends in .jsonl, or else CSV."""
    rows = (
        _cells(str(name), Step(step)) for name, steps in conversations.items() for step in steps
    )
    text = io.StringIO()
    if Path(path).suffix.lower() in {".jsonl", ".ndjson"}:
        records = (dict(zip(COLUMNS, row, strict=True)) for row in rows)
        text.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    else:
        csv.writer(text, lineterminator="\n").writerows([COLUMNS, *rows])
    write_text(path, text.getvalue())


def log_line(conversation: str, step: Step, time: float) -> str:
    """A line to append to a JSON Lines log. It is ASCII, and ends in a newline."""
    row = dict(zip(COLUMNS, _cells(str(conversation), step), strict=True))
    return json.dumps({"time": time} | row) + "\n"


def read_step_texts(path: PathLike) -> dict[str, list[str]]:
    """Like `read_log`, but each step is only Prolog text, which takes a fifth of the memory."""
    conversations: dict[str, list[str]] = {}
    rows, timeline = read_rows(path), Timeline()
    while batch := list(islice(rows, _BATCH)):
        terms = _read_contents({cells[-1] for _, cells, _ in batch})
        for number, cells, time in batch:
            try:
                step, name = _step_text(cells, terms), _name(cells[0])
                timeline.add(name, time)
            except InffraError as error:
                raise row_error(path, number, str(error)) from None
            conversations.setdefault(name, []).append(step)
    if not conversations:
        raise FileError(f"{path}: the log has no rows, and so no conversation")
    timeline.sort(conversations)
    return conversations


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


def _read_contents(texts: set[str]) -> dict[str, str | InffraError]:
    """Each text as Prolog writes it back, or the reason why it is no content."""
    terms: dict[str, str | InffraError] = {}
    quoted = {}
    for text in texts - {""}:
        try:
            if len(text) > MAX_SIZE:
                raise LimitError(f"the content is larger than {MAX_SIZE:,} bytes")
            if _COMMAS.fullmatch(text):
                raise MessageError(
                    f"content: {text[:60]} may have a decimal comma, or commas between thousands. "
                    f"Write a number as 1234.5, and a pair as (12,5)"
                )
            quoted[text] = string(text)
        except InffraError as error:
            terms[text] = error
    replies = call("logs", f"contents([{','.join(quoted.values())}],{MAX_DEPTH - 1})", UNBOUNDED)
    for text, reply in zip(quoted, replies, strict=True):
        if isinstance(reply, str):
            terms[text] = reply
        else:
            hint = "Content is a Prolog term, with plain text in single quotes"
            terms[text] = MessageError(f"content: {reply[0]}. {hint}")
    return terms


def _step_text(cells: Sequence[str], terms: Mapping[str, str | InffraError]) -> str:
    conversation, sender, receiver, performative, content = cells
    if not (conversation and sender and performative):
        blank = "performative" if conversation and sender else COLUMNS[cells.index("")]
        raise MessageError(f"the {blank} is empty")
    if performative == "[|]":
        raise MessageError("[|] makes a list, and cannot be a performative")
    if performative == "do":
        if receiver or not content:
            raise MessageError("a `do` has an action for its content, and no receiver")
        arguments = _atom(sender)
    elif receiver:
        arguments = f"{_atom(sender)},{_atom(receiver)}"
    else:
        raise MessageError("the receiver is empty. Only a `do` has none")
    if not content:
        return f"{_atom(performative)}({arguments})"
    term = terms[content]
    if isinstance(term, InffraError):
        raise term
    return f"{_atom(performative)}({arguments},{term})"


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
