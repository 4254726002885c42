"""The rows of a log file, in CSV as spreadsheets save it or in JSON Lines."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import Any

from inffra.errors import FileError
from inffra.files import PathLike, read_text
from inffra.protocol.columns import COLUMNS, Columns, Places, cells_of, decode, plain

# A row's number as a spreadsheet shows it, and its cell for each column that it has.
Row = tuple[int, dict[str, Any]]

_WANTED = f"A log is CSV or JSON Lines with the columns {', '.join(COLUMNS)}"
_SEPARATORS = ",;\t|"
_MAX_TITLE_LINES = 100


def row_error(path: PathLike, number: int, cause: str) -> FileError:
    """The error for a row that cannot be read."""
    return FileError(f"{path}: row {number}: {cause}")


def column_hint(column: str) -> str:
    """How to read a log that seems to lack a column."""
    return f"If it has another name or is nested, give that with --column {column}=OTHER"


def read_rows(path: PathLike, columns: Columns) -> Iterator[Row]:
    """The rows that are not empty, without the spaces around their cells."""
    text = read_text(path).replace("\n\ufeff", "\n")  # Joined files keep their byte-order marks.
    if re.match(r'\s*\[\s*\{\s*"', text):
        raise FileError(f"{path}: this is a JSON array. Write one object a line: jq -c '.[]' does")
    is_json = re.match(r'\s*\{\s*"', text)
    return (_json_rows if is_json else _csv_rows)(path, text, columns)


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r".*\n|.+", text))


def _csv_rows(path: PathLike, text: str, columns: Columns) -> Iterator[Row]:
    number, separator, header = _find_header(path, text, columns)
    places = _places(path, number, header, columns)
    word = header[places["performative"][0]]

    def is_header(cells: Sequence[str]) -> bool:
        return word in "".join(cells).lower() and _likeness(plain(cells), columns) > 2

    lines = islice(_lines(text), number, None)
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            if is_header(cells):  # Files were joined, and each may have its own order.
                header = plain(cells)
                places = _places(path, number, header, columns)
                continue
            if len(cells) != len(header):
                if any(map(str.strip, cells[len(header) :])):
                    cause = f"it has {len(cells)} cells and the header has {len(header)}"
                    hint = f"Put double quotes around a cell that holds {separator!r}"
                    raise row_error(path, number, f"{cause}. {hint}")
                if len(cells) == 1 and is_header(re.split(f"[{_SEPARATORS}]", cells[0])):
                    raise row_error(path, number, "this second header has another separator")
                cells += [""] * (len(header) - len(cells))
            row = cells_of(cells, places)
            if any(map(row.get, COLUMNS)):
                yield number, row
    except csv.Error as error:
        raise row_error(path, number + 1, f"{error}. Check its double quotes") from None


def _likeness(names: Sequence[str], columns: Columns) -> int:
    """How many of the names stand for one of COLUMNS, up to 3."""
    places = columns.places(names)
    return min(len({places[column][0] for column in COLUMNS if column in places}), 3)


def _find_header(path: PathLike, text: str, columns: Columns) -> tuple[int, str, list[str]]:
    """The number, separator and names of the first line that is a header, or most like one."""
    readings = [
        (number, separator, plain(cells))
        for number, line in enumerate(islice(_lines(text), _MAX_TITLE_LINES), 1)
        for separator in _SEPARATORS
        for cells in csv.reader(
            [line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True
        )
    ]
    number, separator, header = max(
        readings, key=lambda reading: _likeness(reading[2], columns), default=(0, "", [])
    )
    if not _likeness(header, columns):
        cause = "there is no header, and the first line is not a JSON object"
        raise FileError(f"{path}: {cause}. {_WANTED}, or those that --column NAME=OTHER names")
    return number, separator, header


def _places(path: PathLike, number: int, header: list[str], columns: Columns) -> Places:
    places = columns.places(header)
    wanted = {column: column for column in COLUMNS} | columns.given
    if missing := [column for column, name in wanted.items() if name and column not in places]:
        cause = f"the header has no {' or '.join(wanted[column] for column in missing)}"
        raise row_error(path, number, f"{cause}. {_WANTED}. {column_hint(missing[0])}")
    for key in (header[index] for index, _ in places.values()):
        if header.count(key) > 1:
            raise row_error(path, number, f"the header has two columns named {key}")
    return places


def _json_rows(path: PathLike, text: str, columns: Columns) -> Iterator[Row]:
    layouts: dict[tuple[str, ...], tuple[list[str], Places]] = {}
    unseen = {column for column, name in columns.given.items() if name}
    lacking: dict[tuple[str, str], int] = {}  # By performative and key, the first such row.
    accompanying: set[str] = set()
    carrying: set[str] = set()
    for number, line in enumerate(_lines(text), 1):
        if line.isspace():
            continue
        record = _record(path, number, line)
        if (layout := tuple(record)) not in layouts:
            keys = plain(layout)
            layouts[layout] = keys, (places := columns.places(keys))
            accompanying.update(keys[index] for index, _ in places.values())
        keys, places = layouts[layout]
        row = cells_of(list(record.values()), places)
        unseen = unseen and {column for column in unseen if row.get(column) is None}
        if row.get("content") not in (None, ""):
            accompanying.update(keys)
            carrying.add(str(row.get("performative")))
        elif "content" not in row and "content" not in columns.given:
            for key in keys:
                lacking.setdefault((str(row.get("performative")), key), number)
        yield number, row
    if unseen:
        column = min(unseen)
        raise FileError(f"{path}: no row has {columns.given[column]}. {column_hint(column)}")
    # A step may lack content. But where it usually has some, or none has, another key may hold it.
    for (performative, key), number in lacking.items():
        if key not in accompanying and (performative in carrying or not carrying or _is_like(key)):
            hint = f'Give --column content={key}, or write "content": null where there is none'
            raise row_error(path, number, f"it has no content, but it has {key!r}. {hint}")


def _record(path: PathLike, number: int, line: str) -> dict[str, Any]:
    try:
        record = decode(line)
    except json.JSONDecodeError as error:
        cause = f"{error.msg}. Write one JSON object a line"
        if error.pos >= len(line.rstrip()) or not (line.rstrip().endswith("}") or "\n" in line):
            cause = (
                "this line is cut short, as when its writer is killed. Delete it, and keep one "
                "JSON object a line"
            )
        raise row_error(path, number, cause) from None
    except (ValueError, RecursionError):
        raise row_error(path, number, "it is nested too deeply, or a number is too long") from None
    if not isinstance(record, dict):
        raise row_error(path, number, "this is not a JSON object")
    return record


def _is_like(key: str) -> bool:
    return bool(get_close_matches(key, ["content", "message", "body", "payload"], cutoff=0.8))
