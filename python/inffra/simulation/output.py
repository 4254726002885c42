"""An experiment's tables and pictures, as the contents of files."""

import csv
import io
import json
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from inffra.errors import FileError
from inffra.files import PathLike
from inffra.simulation.statistics import Estimate
from inffra.text import one_line

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Row = Mapping[str, object]


class Summary(str):
    """A table as text, which a prompt or a notebook shows without quotes."""

    __repr__ = str.__str__


def summary_table(title: str, arms: Mapping[str, Mapping[str, Estimate]], runs: int) -> Summary:
    """A row for each arm and a column for each metric, in as many blocks as the width needs."""
    width = shutil.get_terminal_size(fallback=(100, 24)).columns
    labels = _padded(["arm", *map(one_line, arms)], "<")
    blocks = [labels]
    for name in dict.fromkeys(name for metrics in arms.values() for name in metrics):
        estimates = [metrics.get(name) for metrics in arms.values()]
        largest = max(abs(estimate.mean) for estimate in estimates if estimate)
        style = ".1e" if 0 < largest < 1e-4 else "z.3f" if largest < 1000 else "z.0f"
        cells = [_cell(estimate, style, runs) for estimate in estimates]
        column = _padded([one_line(name), *cells], ">")
        if blocks[-1] is not labels and len(blocks[-1][0]) + 3 + len(column[0]) > width:
            blocks.append(labels)
        blocks[-1] = [f"{left}   {right}" for left, right in zip(blocks[-1], column, strict=True)]
    return Summary("\n\n".join([title, *map("\n".join, blocks)]))


def file_name(text: str) -> str:
    """One safe part of a path, and a different one for each text."""
    name = "".join(c if c.isalnum() or c in "_-.=," else quote(c, safe="") for c in text)
    return "%2E" + name[1:] if name.startswith(".") else name


def json_text(document: object) -> str:
    """A document that people may read."""
    return json.dumps(document, indent=2, ensure_ascii=False) + "\n"


def csv_text(columns: Sequence[str], rows: Iterable[Row]) -> str:
    """Rows under a header."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    writer.writerows([_inert(row[column]) for column in columns] for row in rows)
    return text.getvalue()


def picture(name: PathLike, figure: "Figure") -> bytes:
    """The figure, in the format that `name` ends with."""
    kind, contents = Path(name).suffix[1:].lower(), io.BytesIO()
    if kind not in figure.canvas.get_supported_filetypes():
        raise FileError(f"{name}: end the name with a picture format, such as .png or .svg")
    figure.savefig(contents, format=kind)
    return contents.getvalue()


def _inert(cell: object) -> object:
    """A spreadsheet must not take a name for a formula, and reads an empty cell as no value."""
    if isinstance(cell, str) and cell.startswith(("=", "+", "-", "@")):
        return f"'{cell}"
    return "" if cell != cell else cell


def _padded(cells: Sequence[str], side: str) -> list[str]:
    width = max(map(len, cells))
    return [f"{cell:{side}{width}}" for cell in cells]


def _cell(estimate: Estimate | None, style: str, runs: int) -> str:
    if estimate is None:
        return "-"
    margin = f" ± {estimate.high - estimate.mean:{style}}" if runs > 1 else ""
    return f"{estimate.mean:{style}}{margin}"
