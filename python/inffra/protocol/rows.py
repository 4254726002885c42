"""The rows of a log file, in CSV as spreadsheets save it or in JSON Lines."""

import csv
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice

from inffra.errors import FileError
from inffra.files import PathLike, read_text

COLUMNS = ("conversation", "sender", "receiver", "performative", "content")

TIMES = ("time", "timestamp")

# A row's number as a spreadsheet shows it, its cells in the order of COLUMNS, and any time.
Row = tuple[int, list[str], str | None]

_NAMED = frozenset(COLUMNS)
_WANTED = f"A log is CSV or JSON Lines with the columns {', '.join(COLUMNS)}"
_SEPARATORS = ",;\t|"
_MAX_TITLE_LINES = 100


def row_error(path: PathLike, number: int, cause: str) -> FileError:
    """The error for a row that cannot be read."""
    return FileError(f"{path}: row {number}: {cause}")


def read_rows(path: PathLike) -> Iterator[Row]:
    """The rows that are not empty, without the spaces around their cells."""
    text = read_text(path).replace("\n\ufeff", "\n")  # Joined files keep their byte-order marks.
    is_json = re.match(r'\s*\{\s*"', text)
    return _json_rows(path, text) if is_json else _csv_rows(path, text)


def _lines(text: str) -> Iterator[str]:
    return (match[0] for match in re.finditer(r".*\n|.+", text))


def _names(cells: Sequence[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _csv_rows(path: PathLike, text: str) -> Iterator[Row]:
    number, separator, header = _find_header(path, text)
    places, time = _places(path, number, header)
    lines = islice(_lines(text), number, None)
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            if _is_header(cells):  # Files were joined, and each may have its own order.
                header = _names(cells)
                places, time = _places(path, number, header)
                continue
            if len(cells) != len(header):
                if any(map(str.strip, cells[len(header) :])):
                    cause = f"it has {len(cells)} cells and the header has {len(header)}"
                    hint = f"Put double quotes around a cell that holds {separator!r}"
                    raise row_error(path, number, f"{cause}. {hint}")
                if len(cells) == 1 and _is_header(re.split(f"[{_SEPARATORS}]", cells[0])):
                    raise row_error(path, number, "this second header has another separator")
                cells += [""] * (len(header) - len(cells))
            if any(row := [cells[place].strip() for place in places]):
                yield number, row, None if time is None else cells[time].strip()
    except csv.Error as error:
        raise row_error(path, number + 1, f"{error}. Check its double quotes") from None


def _is_header(cells: Sequence[str]) -> bool:
    return "performative" in "".join(cells).lower() and len(_NAMED.intersection(_names(cells))) > 2


def _find_header(path: PathLike, text: str) -> tuple[int, str, list[str]]:
    """The number, separator and names of the first line that is a header, or most like one."""
    readings = [
        (number, separator, _names(cells))
        for number, line in enumerate(islice(_lines(text), _MAX_TITLE_LINES), 1)
        for separator in _SEPARATORS
        for cells in csv.reader(
            [line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True
        )
    ]
    number, separator, header = max(
        readings,
        key=lambda reading: min(len(_NAMED.intersection(reading[2])), 3),
        default=(0, "", []),
    )
    if _NAMED.isdisjoint(header):
        cause = "there is no header, and the first line is not a JSON object"
        raise FileError(f"{path}: {cause}. {_WANTED}")
    return number, separator, header


def _places(path: PathLike, number: int, header: list[str]) -> tuple[list[int], int | None]:
    """Those of COLUMNS in `header`, and that of any time."""
    if missing := [column for column in COLUMNS if column not in header]:
        raise row_error(path, number, f"the header has no {' or '.join(missing)}. {_WANTED}")
    for column in (*COLUMNS, *TIMES):
        if header.count(column) > 1:
            raise row_error(path, number, f"the header has two columns named {column}")
    times = (header.index(name) for name in reversed(TIMES) if name in header)
    return list(map(header.index, COLUMNS)), next(times, None)


def _json_rows(path: PathLike, text: str) -> Iterator[Row]:
    decoder = json.JSONDecoder(parse_int=str, parse_float=str)  # 1.10 is not the name 1.1
    lacking: dict[tuple[str, str], int] = {}  # By performative and key, the first such row.
    accompanying: set[str] = {*COLUMNS, *TIMES}
    carrying: set[str] = set()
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
        time = next((name for name in reversed(TIMES) if name in values), None)
        row = [_cell(path, number, values, column) for column in COLUMNS]
        if row[-1]:
            accompanying.update(values)
            carrying.add(row[3])
        elif "content" not in values:
            for key in values:
                lacking.setdefault((row[3], key), number)
        yield number, row, time and _cell(path, number, values, time)
    # A step may lack content. But where it usually has some, or none has, another key may hold it.
    for (performative, key), number in lacking.items():
        if key not in accompanying and (performative in carrying or not carrying or _is_like(key)):
            hint = 'Name the key "content", or write "content": null where there is none'
            raise row_error(path, number, f"it has no content, but it has {key!r}. {hint}")


def _is_like(key: str) -> bool:
    return bool(get_close_matches(key, ["content", "message", "body", "payload"], cutoff=0.8))


def _cell(path: PathLike, number: int, values: Mapping[str, object], column: str) -> str:
    value = values.get(column)
    if not isinstance(value, str | None):
        raise row_error(path, number, f"the {column} must be a string or a number")
    return (value or "").strip()
