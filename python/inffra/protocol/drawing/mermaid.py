"""The conversation graph as a Mermaid flowchart or sequence diagram."""

import re

from inffra.protocol.drawing.graph import Colours, Kind, Node
from inffra.protocol.drawing.sequence import Action, Arrow, Close, Diagram, Note, Section

_BRACKETS: dict[Kind, tuple[str, str]] = {
    "start": ("([", "])"),
    "situation": ("([", "])"),
    "message": ("(", ")"),
    "action": ("[", "]"),
    "frame": ("([", "])"),
}
# What Mermaid would take for HTML, Markdown, mathematics, an icon, a comment, an entity or
# the end of a statement.
_MARKUP = re.compile(r"""["#$%&*:;<>\\`~]|(?<![^\W_])_|_(?![^\W_])""")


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
    if node.kind == "frame":
        return _escaped(node.text, *node.notes)
    return _escaped(*node.marks, *node.notes, node.text)


def sequence_mermaid(diagram: Diagram) -> str:
    """The text of the sequence diagram."""
    lines = [f"participant p{n} as {_escaped(role)}" for n, role in enumerate(diagram.roles)]
    depth = 0
    for row in diagram.rows:
        match row:
            case Arrow(sender, receiver, text):
                line = f"p{sender}->>p{receiver}: {_escaped(text)}"
            case Action(role, text):
                line = f"p{role}->>p{role}: {_escaped(text)}"
            case Note(role, texts):
                everyone = f"p0,p{len(diagram.roles) - 1}"
                line = f"Note over {everyone if role is None else f'p{role}'}: {_escaped(*texts)}"
            case Section(keyword, text):
                depth -= not row.opens
                line = f"{keyword} {_escaped(text)}".rstrip()
            case Close():
                depth -= 1
                line = "end"
        lines.append("    " * depth + line)
        depth += isinstance(row, Section)
    return "sequenceDiagram\n" + "".join(f"    {line}\n" for line in lines)


def _escaped(*lines: str) -> str:
    return "<br>".join(_MARKUP.sub(lambda match: f"#{ord(match[0])};", line) for line in lines)
