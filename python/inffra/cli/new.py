"""`inffra new`."""

import shlex
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from inffra.cli.options import show
from inffra.errors import FileError
from inffra.files import make_folder, write_text


def new(
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder to write.")],
    protocol: Annotated[
        str | None,
        Option(metavar="NAME", help="Start from a library protocol, such as contract_net."),
    ] = None,
) -> None:
    """Write a small scenario that runs as it is, to make your own from."""
    from inffra.simulation.starters import starter_files

    texts = _template() if protocol is None else starter_files(protocol)
    for name in texts:
        if (folder / name).exists():
            raise FileError(f"{folder / name} exists already. Choose a new folder")
    for name, text in texts.items():
        write_text(make_folder(folder) / name, text)
    show(f"Wrote {', '.join(texts)} in {folder}. Run it with:")
    show(f"  inffra run {shlex.quote(str(folder))}")


def _template() -> dict[str, str]:
    sources = sorted((files("inffra.simulation") / "template").iterdir(), key=str)
    return {source.name: source.read_text(encoding="utf-8") for source in sources}
