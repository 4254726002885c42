"""The conversation graph as a Mermaid flowchart."""

import re

from inffra.protocol.drawing.graph import Colours, Kind, Node

_BRACKETS: dict[Kind, tuple[str, str]] = {
    "start": ("([", "])"),
    "situation": ("([", "])"),
    "message": ("(", ")"),
    "action": ("[", "]"),
    "frame": ("([", "])"),
}
# What Mermaid would take for HTML, Markdown, mathematics, an icon, a comment or an entity.
_MARKUP = re.compile(r"""["#$%&*:<>\\`~]|(?<![^\W_])_|_(?![^\W_])""")


def mermaid(trees: list[Node]) -> str:
    """The text of the flowchart."""
    edges = [edge for tree in trees for edge in tree.walk()]
    names = {node: f"n{number}" for number, (_, node) in enumerate(edges)}
    coloured: dict[Colours, list[str]] = {}
    lines = []
    for parent, node in edges:
        before, after = _BRACKETS[node.kind]
        box = f'{names[node]}{before}"{_label(node)}"{after}'
        count = "" if node.count is None else f"|{node.count}|"
        lines.append(box if parent is None else f"{names[parent]} -->{count} {box}")
        coloured.setdefault(node.colours, []).append(names[node])
    for _, node in edges:
        lines += [f"{names[node]} -.-> {names[trees[target]]}" for target in node.targets]
    for number, (colours, members) in enumerate(coloured.items()):
        lines.append(f"classDef c{number} fill:{colours.fill},stroke:{colours.outline},color:#000")
        lines.append(f"class {','.join(members)} c{number}")
    return "flowchart LR\n" + "".join(f"    {line}\n" for line in lines)


def _label(node: Node) -> str:
    lines = (node.text, *node.notes) if node.kind == "frame" else (*node.notes, node.text)
    return "<br>".join(_MARKUP.sub(lambda match: f"#{ord(match[0])};", line) for line in lines)
