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
    sequence: Annotated[
        bool, typer.Option("--sequence", help="Draw a sequence diagram, with a line for each role.")
    ] = False,
) -> None:
    """Draw the frames as one graph or sequence diagram, in Mermaid or as a picture."""
    from inffra.protocol import drawing

    text = drawing.draw(*files, output=output, memory=memory, sequence=sequence)
    show(text if output is None else f"Wrote {output}\n", end="")
