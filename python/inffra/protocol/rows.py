"""The rows of a log file, in CSV as spreadsheets save it or in JSON Lines."""

import csv
import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from inffra.errors import FileError
from inffra.files import PathLike, read_text

COLUMNS = ("conversation", "sender", "receiver", "performative", "content")

# A row's number as a spreadsheet shows it, and its cells in the order of COLUMNS.
Row = tuple[int, list[str]]

_SEPARATORS = ",;\t|"
_MAX_TITLE_LINES = 100


def row_error(path: PathLike, number: int, cause: str) -> FileError:
    """The error for a row that cannot be read."""
    return FileError(f"{path}: row {number}: {cause}")


def read_rows(path: PathLike) -> Iterator[Row]:
    """The rows that are not empty, without the spaces around their cells."""
    text = read_text(path)
    is_json = re.match(r'\s*\{\s*"', text)
    return _json_rows(path, text) if is_json else _csv_rows(path, text)


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r".*\n|.+", text))


def _names(cells: Sequence[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _csv_rows(path: PathLike, text: str) -> Iterator[Row]:
    number, separator, header = _find_header(path, text)
    places = [header.index(column) for column in COLUMNS]
    lines = islice(_lines(text), number, None)
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            if len(cells) != len(header):
                if any(map(str.strip, cells[len(header) :])):
                    cause = f"it has {len(cells)} cells and the header has {len(header)}"
                    hint = f"Put double quotes around a cell that holds {separator!r}"
                    raise row_error(path, number, f"{cause}. {hint}")
                cells += [""] * (len(header) - len(cells))
            row = [cells[place].strip() for place in places]
            # Files that were joined repeat their header.
            if any(row) and (row[0].lower() != COLUMNS[0] or _names(row) != list(COLUMNS)):
                yield number, row
    except csv.Error as error:
        raise row_error(path, number + 1, f"{error}. Check its double quotes") from None


def _find_header(path: PathLike, text: str) -> tuple[int, str, list[str]]:
    """The number, separator and names of the first line that names most of the columns."""
    readings = [
        (number, separator, _names(cells))
        for number, line in enumerate(islice(_lines(text), _MAX_TITLE_LINES), 1)
        for separator in _SEPARATORS
        for cells in csv.reader(
            [line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True
        )
    ]
    wanted = f"A log is CSV or JSON Lines with the columns {', '.join(COLUMNS)}"
    number, separator, header = max(
        readings, key=lambda reading: len(set(COLUMNS) & set(reading[2])), default=(0, "", [])
    )
    missing = [column for column in COLUMNS if column not in header]
    if len(missing) == len(COLUMNS):
        cause = "there is no header, and the first line is not a JSON object"
        raise FileError(f"{path}: {cause}. {wanted}")
    if missing:
        raise row_error(path, number, f"the header has no {' or '.join(missing)}. {wanted}")
    for column in COLUMNS:
        if header.count(column) > 1:
            raise row_error(path, number, f"the header has two columns named {column}")
    return number, separator, header


def _json_rows(path: PathLike, text: str) -> Iterator[Row]:
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)  # 1.10 is not the name 1.1
    for number, line in enumerate(_lines(text), 1):
        if line.isspace():
            continue
        try:
            record = decoder.decode(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", "nested too deeply")
            raise row_error(path, number, f"{cause}. Write one JSON object a line") from None
        if not isinstance(record, dict):
            raise row_error(path, number, "this is not a JSON object")
        values = dict(zip(_names(list(record)), record.values(), strict=True))
        row = []
        for column in COLUMNS:
            value = values.get(column)
            if not isinstance(value, str | None):
                raise row_error(path, number, f"the {column} must be a string or a number")
            row.append((value or "").strip())
        yield number, row
