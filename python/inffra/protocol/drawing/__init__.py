"""Draw frames as one conversation graph, in which shared prefixes are merged."""

from pathlib import Path

from inffra.errors import FileError
from inffra.files import PathLike, write_text
from inffra.protocol.drawing.graph import read_graph
from inffra.protocol.drawing.layout import lay_out
from inffra.protocol.drawing.mermaid import mermaid
from inffra.protocol.drawing.painting import save_png, svg


def draw(*files: PathLike, output: PathLike | None = None, memory: PathLike | None = None) -> str:
    """The graph of the frames in `files`, as Mermaid text.

    `output` also saves it, in the format of its suffix: .svg, .png or .mmd. With an agent's
    `memory` file, each edge shows how often that agent saw it taken.
    """
    suffix = None if output is None else Path(output).suffix.lower()
    if suffix not in (None, ".svg", ".png", ".mmd"):
        raise FileError(f"{output}: the name of a picture must end in .svg, .png or .mmd")
    graph = read_graph(*files, memory=memory)
    text = mermaid(graph)
    if output is None:
        return text
    if suffix == ".png":
        save_png(lay_out(graph), output)
    else:
        write_text(output, svg(lay_out(graph)) if suffix == ".svg" else text)
    return text
