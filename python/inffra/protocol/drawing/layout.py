"""Place the conversation graph on a page, as boxes, lines and text.

Trees are stacked, and each reads from left to right, a frame to a row. The `then`s that lead to
one situation share a lane in the right margin, from which they run in above that situation's tree.
So no line crosses a box, and the page grows only in step with the frames.
"""

import re
from dataclasses import dataclass, field
from itertools import cycle

from rich.cells import cell_len

from inffra.protocol.drawing.graph import Colours, Node

Point = tuple[float, float]

_ADVANCE = 0.602  # The width of a letter in the monospaced font, for size 1.
TEXT_SIZE, NOTE_SIZE = 13, 11
LINE_HEIGHT, PADDING, MARGIN = 16, 9, 18
_ROW_GAP, _TREE_GAP, _COLUMN_GAP, _LANE_GAP = 12, 40, 34, 14
_WRAP = 46
INK, FAINT, EDGE = "#1c2128", "#59626d", "#7c858f"
_LANES = ("#7150b0", "#1d8a8a", "#b04f9b", "#7d8420")


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float
    radius: float
    colours: Colours


@dataclass(frozen=True)
class Text:
    """One line, centred on `x`, with its baseline at `y`."""

    x: float
    y: float
    text: str
    size: int
    colour: str


@dataclass(frozen=True)
class Line:
    """Horizontal and vertical strokes, which end in a triangle if they have a `head`."""

    points: tuple[Point, ...]
    colour: str
    width: float = 1.2
    head: tuple[Point, ...] = ()


@dataclass
class Page:
    width: float = 0
    height: float = 0
    lines: list[Line] = field(default_factory=list)
    boxes: list[Box] = field(default_factory=list)
    texts: list[Text] = field(default_factory=list)


def lay_out(trees: list[Node]) -> Page:
    """The page for the trees of a graph."""
    page = Page()
    boxes: dict[Node, Box] = {}
    most = max(node.count or 0 for tree in trees for _, node in tree.walk())
    gap = _COLUMN_GAP + (0 if trees[0].count is None else text_width(f"{most:,}", NOTE_SIZE))
    top: float = MARGIN
    tops = []
    for tree in trees:
        if tree.kind == "situation":
            top += _TREE_GAP
        tops.append(top)
        top = _place(page, boxes, tree, top, gap)
        for parent, node in tree.walk():
            if parent is not None:
                _join(page, boxes[parent], boxes[node], node.count, most)
    page.boxes = list(boxes.values())
    page.width = _lead_back(page, boxes, trees, tops) + MARGIN
    page.height = top - _ROW_GAP + MARGIN
    return page


def text_width(text: str, size: int) -> float:
    """The width of one line in the monospaced font."""
    return cell_len(text) * size * _ADVANCE


def _captions(node: Node) -> list[tuple[str, int, str]]:
    """The lines in a node's box, each with its size and colour."""
    text = [(line, TEXT_SIZE, INK) for line in wrapped(node.text)]
    notes = [(line, NOTE_SIZE, FAINT) for note in node.marks + node.notes for line in wrapped(note)]
    return text + notes if node.kind == "frame" else notes + text


def wrapped(text: str) -> list[str]:
    """Lines that break after a comma where they can."""
    return re.findall(rf".{{1,{_WRAP}}}(?:$|(?<=,))|.{{{_WRAP}}}", text)


def _place(page: Page, boxes: dict[Node, Box], tree: Node, top: float, gap: float) -> float:
    """Put the boxes of `tree` on a grid that starts at `top`, and return where that ends."""
    captions = {node: _captions(node) for _, node in tree.walk()}
    widths = {
        node: max(text_width(text, size) for text, size, _ in lines) + 2 * PADDING
        for node, lines in captions.items()
    }
    rows: list[list[Node]] = []
    depths: dict[Node | None, int] = {None: -1}
    columns: dict[int, float] = {}
    for parent, node in tree.walk():
        if parent is None or node is not parent.children[0]:
            rows.append([])
        rows[-1].append(node)
        depth = depths[node] = depths[parent] + 1
        columns[depth] = max(columns.get(depth, 0), widths[node])
    lefts = [float(MARGIN)]
    for width in columns.values():
        lefts.append(lefts[-1] + width + gap)
    for row in rows:
        height = max(len(captions[node]) for node in row) * LINE_HEIGHT + PADDING
        for node in row:
            left = lefts[depths[node]]
            half = (len(captions[node]) * LINE_HEIGHT + PADDING) / 2
            middle = top + height / 2
            radius = {"action": 0, "message": 5}.get(node.kind, 12)
            box = Box(left, middle - half, left + widths[node], middle + half, radius, node.colours)
            boxes[node] = box
            for number, caption in enumerate(captions[node], 1):
                page.texts.append(
                    Text(_centre(box)[0], box.top + number * LINE_HEIGHT + 1, *caption)
                )
        top += height + _ROW_GAP
    return top


def _centre(box: Box) -> Point:
    return (box.left + box.right) / 2, (box.top + box.bottom) / 2


def _join(page: Page, parent: Box, child: Box, count: int | None, most: int) -> None:
    start, end = _centre(parent)[1], _centre(child)[1]
    fork, tip = parent.right + 10, child.left
    points = ((parent.right, start), (fork, start), (fork, end), (tip - 6, end))
    head = ((tip, end), (tip - 8, end - 4), (tip - 8, end + 4))
    page.lines.append(Line(points, EDGE, head=head))
    if count:
        page.lines.append(Line(points[2:], EDGE, 1.2 + 3 * count / most))
    if count is not None:
        text = f"{count:,}"
        x = tip - 11 - text_width(text, NOTE_SIZE) / 2
        page.texts.append(Text(x, end - 5, text, NOTE_SIZE, INK if count else FAINT))


@dataclass(frozen=True)
class _Route:
    """From the `ends` of frames, along a lane, and in at `level` to the `root` of a tree."""

    ends: list[Point]
    level: float
    root: Box

    @property
    def span(self) -> tuple[float, float]:
        levels = [self.level, *(y for _, y in self.ends)]
        return min(levels), max(levels)


def _lead_back(page: Page, boxes: dict[Node, Box], trees: list[Node], tops: list[float]) -> float:
    """Draw each `then`, and return the right edge of the drawing."""
    ends: dict[int, list[Point]] = {}
    for node, box in boxes.items():
        for target in node.targets:
            ends.setdefault(target, []).append((box.right, _centre(box)[1]))
    clearance = (_TREE_GAP + _ROW_GAP) / 2
    routes = [_Route(ends[tree], tops[tree] - clearance, boxes[trees[tree]]) for tree in ends]
    routes.sort(key=lambda route: route.span)
    lanes = _lanes(routes)
    margin = right = max(box.right for box in boxes.values())
    gap = min(_LANE_GAP, max(2, 16 * _LANE_GAP / (max(lanes, default=0) + 1)))
    for route, lane, colour in zip(routes, lanes, cycle(_LANES), strict=False):
        x = margin + MARGIN + lane * gap
        middle, tip = _centre(route.root)[0], route.root.top
        inward = ((x, route.level), (middle, route.level), (middle, tip - 6))
        head = ((middle, tip), (middle - 4, tip - 8), (middle + 4, tip - 8))
        page.lines += [Line((end, (x, end[1])), colour) for end in route.ends]
        page.lines.append(Line(tuple((x, y) for y in route.span), colour))
        page.lines.append(Line(inward, colour, head=head))
        right = max(right, x)
    return right


def _lanes(routes: list[_Route]) -> list[int]:
    """The first free lane for each route, from the top down."""
    lanes = []
    taken_until: list[float] = []
    for route in routes:
        upper, lower = route.span
        lane = next((n for n, y in enumerate(taken_until) if y < upper), len(taken_until))
        taken_until[lane : lane + 1] = [lower]
        lanes.append(lane)
    return lanes
