"""`inffra new`."""

import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from typer import Argument

from inffra.cli.options import show
from inffra.errors import FileError
from inffra.files import make_folder, write_text


def new(folder: Annotated[Path, Argument(metavar="DIR", help="The folder to write.")]) -> None:
    """Write a small scenario that runs as it is, to make your own from."""
    sources = sorted((files("inffra.simulation") / "template").iterdir(), key=str)
    for source in sources:
        if (folder / source.name).exists():
            raise FileError(f"{folder / source.name} exists already. Choose a new folder")
    for source in sources:
        write_text(make_folder(folder) / source.name, source.read_text(encoding="utf-8"))
    show(f"Wrote {', '.join(source.name for source in sources)} in {folder}. Run it with:")
    show(f"  inffra run {shlex.quote(str(folder))}")
