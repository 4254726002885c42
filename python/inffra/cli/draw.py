"""`inffra draw`."""

from pathlib import Path
from typing import Annotated

import typer

from inffra.cli.options import FilesArgument, MemoryOption, show


def draw(
    files: FilesArgument,
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="PICTURE", help="Save as .svg, .png or .mmd."),
    ] = None,
    memory: MemoryOption = None,
) -> None:
    """Draw the frames as one graph, in Mermaid or as a picture."""
    from inffra.protocol import drawing

    text = drawing.draw(*files, output=output, memory=memory)
    show(text if output is None else f"Wrote {output}\n", end="")
