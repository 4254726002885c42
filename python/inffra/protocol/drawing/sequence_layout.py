"""Place a sequence diagram on a page. Each row has a band of its own, so no two boxes overlap."""

from itertools import accumulate, cycle

from inffra.protocol.drawing.graph import KIND_COLOURS, PARTY_COLOURS, Colours
from inffra.protocol.drawing.layout import (
    EDGE,
    FAINT,
    INK,
    LINE_HEIGHT,
    MARGIN,
    NOTE_SIZE,
    PADDING,
    TEXT_SIZE,
    Box,
    Line,
    Page,
    Text,
    text_width,
    wrapped,
)
from inffra.protocol.drawing.sequence import Action, Arrow, Close, Diagram, Note, Row, Section

_GAP, _INDENT, _LEAST_SPACING = 8, 10, 120
_LIFELINE = "#c9ced4"
_BLANK = Colours("#ffffff", "#ffffff")
_GUARD = Colours("#fffbe6", "#d5c77e")


def lay_out_sequence(diagram: Diagram) -> Page:
    """The page for a diagram."""
    sheet = _Sheet(diagram)
    for row in diagram.rows:
        sheet.add(row)
    return sheet.finished()


def _width(lines: list[str], size: int) -> float:
    return max(text_width(part, size) for line in lines for part in wrapped(line)) + 2 * PADDING


def _heading(section: Section) -> str:
    return f"{section.keyword} [{section.text}]" if section.text else section.keyword


def _spacings(diagram: Diagram) -> list[float]:
    """The room before each lifeline, and after the last, that the rows need."""
    room = [0.0, *[_LEAST_SPACING] * (len(diagram.roles) - 1), 0.0]

    def widen(first: int, last: int, width: float) -> None:
        lack = max(0, width - sum(room[first : last + 1])) / (last + 1 - first)
        room[first : last + 1] = [each + lack for each in room[first : last + 1]]

    def surround(role: int, width: float) -> None:
        for side in role, role + 1:
            widen(side, side, width + _GAP)

    for number, name in enumerate(diagram.roles):
        width = _width([name], TEXT_SIZE)
        surround(number, width if len(diagram.roles) > 1 else width / 2)
    for row in diagram.rows:
        match row:
            case Arrow(sender, receiver, text):
                first, last = sorted([sender, receiver])
                widen(first + 1, last, _width([text], TEXT_SIZE) + 2 * _GAP)
            case Action(role, text):
                surround(role, _width([text], TEXT_SIZE) / 2)
            case Note(None, lines):
                widen(0, len(room) - 1, _width(lines, NOTE_SIZE) + 2 * _GAP)
            case Note(int(role), lines):
                surround(role, _width(lines, NOTE_SIZE) / 2)
            case Section():
                widen(0, len(room) - 1, _width([_heading(row)], NOTE_SIZE))
    return room


class _Sheet:
    """A page that is filled from the top down."""

    def __init__(self, diagram: Diagram) -> None:
        changes = (
            (isinstance(row, Section) and row.opens) - isinstance(row, Close)
            for row in diagram.rows
        )
        border = MARGIN + _INDENT * max(accumulate(changes, initial=0))
        _, *self._xs, right = accumulate(_spacings(diagram), initial=float(border))
        self._page = Page(width=right + border)
        self._roles = list(zip(diagram.roles, cycle(PARTY_COLOURS), strict=False))
        self._blocks: list[float] = []
        """The top of each block that is open."""
        self._y = float(MARGIN)
        self._name_roles()

    def add(self, row: Row) -> None:
        self._y += _GAP
        match row:
            case Arrow():
                self._arrow(row)
            case Action(role, text):
                self._box(self._xs[role], [text], TEXT_SIZE, self._roles[role][1], 0)
            case Note(None, lines):
                self._box(self._page.width / 2, lines, NOTE_SIZE, KIND_COLOURS["situation"], 12)
            case Note(int(role), lines):
                self._box(self._xs[role], lines, NOTE_SIZE, _GUARD, 3)
            case Section():
                self._section(row)
            case Close():
                (left, right), top, y = self._sides(), self._blocks.pop(), self._y
                corners = (left, top), (left, y), (right, y), (right, top)
                self._page.lines.append(Line(corners, EDGE))

    def finished(self) -> Page:
        self._y += 2 * _GAP
        self._page.lines[:0] = [Line(((x, MARGIN), (x, self._y)), _LIFELINE) for x in self._xs]
        self._name_roles()
        self._page.height = self._y + MARGIN
        return self._page

    def _name_roles(self) -> None:
        top = bottom = self._y
        for x, (name, colours) in zip(self._xs, self._roles, strict=True):
            self._y = top
            self._box(x, [name], TEXT_SIZE, colours, 5)
            bottom = max(bottom, self._y)
        self._y = bottom

    def _sides(self) -> tuple[float, float]:
        inset = MARGIN + _INDENT * (len(self._blocks) - 1)
        return inset, self._page.width - inset

    def _section(self, section: Section) -> None:
        if section.opens:
            self._blocks.append(self._y)
        left, right = self._sides()
        self._page.lines.append(Line(((left, self._y), (right, self._y)), EDGE))
        lines = [_heading(section)]
        self._box(left + _width(lines, NOTE_SIZE) / 2, lines, NOTE_SIZE, KIND_COLOURS["start"], 0)

    def _arrow(self, arrow: Arrow) -> None:
        start, tip = self._xs[arrow.sender], self._xs[arrow.receiver]
        self._y -= _GAP / 2
        self._box((start + tip) / 2, [arrow.text], TEXT_SIZE, _BLANK, 0)
        y, back = self._y + 2, tip + (8 if tip < start else -8)
        head = (tip, y), (back, y - 4), (back, y + 4)
        colour = self._roles[arrow.sender][1].outline
        self._page.lines.append(Line(((start, y), (back, y)), colour, 1.5, head))
        self._y = y + 4

    def _box(self, x: float, lines: list[str], size: int, colours: Colours, radius: int) -> None:
        parts = [part for line in lines for part in wrapped(line)]
        top, half = self._y, _width(lines, size) / 2
        self._y += len(parts) * LINE_HEIGHT + PADDING
        self._page.boxes.append(Box(x - half, top, x + half, self._y, radius, colours))
        ink = FAINT if colours is _GUARD else INK
        for number, part in enumerate(parts, 1):
            self._page.texts.append(Text(x, top + number * LINE_HEIGHT + 1, part, size, ink))
