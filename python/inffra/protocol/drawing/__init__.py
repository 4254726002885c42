"""Draw frames as one conversation graph or sequence diagram, with shared prefixes merged."""

from pathlib import Path

from inffra.errors import FileError
from inffra.files import PathLike, write_text
from inffra.protocol.drawing.graph import read_graph
from inffra.protocol.drawing.layout import lay_out
from inffra.protocol.drawing.mermaid import mermaid, sequence_mermaid
from inffra.protocol.drawing.painting import save_png, svg
from inffra.protocol.drawing.sequence import sequence_diagram
from inffra.protocol.drawing.sequence_layout import lay_out_sequence


def draw(
    *files: PathLike,
    output: PathLike | None = None,
    memory: PathLike | None = None,
    sequence: bool = False,
) -> str:
    """The graph of the frames in `files`, or their `sequence` diagram, as Mermaid text.

    `output` also saves it, in the format of its suffix: .svg, .png or .mmd. With an agent's
    `memory` file, each step shows how often that agent saw it taken.
    """
    suffix = None if output is None else Path(output).suffix.lower()
    if suffix not in (None, ".svg", ".png", ".mmd"):
        raise FileError(f"{output}: the name of a picture must end in .svg, .png or .mmd")
    graph = read_graph(*files, memory=memory, roles=sequence)
    diagram = sequence_diagram(graph) if sequence else None
    text = sequence_mermaid(diagram) if diagram else mermaid(graph)
    if output is None:
        return text
    if suffix == ".mmd":
        write_text(output, text)
        return text
    page = lay_out_sequence(diagram) if diagram else lay_out(graph)
    if suffix == ".png":
        save_png(page, output)
    else:
        write_text(output, svg(page))
    return text
