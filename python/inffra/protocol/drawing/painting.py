"""A page as SVG or PNG.

Both are written directly: a page may hold thousands of labels, and matplotlib's text layout would
take seconds over them.
"""

import io
from collections.abc import Iterable
from html import escape
from math import ceil
from pathlib import Path

from inffra.errors import FileError
from inffra.files import PathLike, write_bytes
from inffra.protocol.drawing.layout import Page, Point

_FONTS = "'DejaVu Sans Mono',Menlo,'Liberation Mono',monospace"
_SMOOTH_PIXELS = 4_000_000  # A larger page gets a palette and no doubling: a 16th of the bytes.
_MAX_PIXELS = 200_000_000


def svg(page: Page) -> str:
    """The SVG document, in which all text stays text."""
    width, height = ceil(page.width), ceil(page.height)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="{_FONTS}" text-anchor="middle" '
        'xml:space="preserve">',
        '<rect width="100%" height="100%" fill="#fff"/>',
    ]
    for line in page.lines:
        parts.append(
            f'<polyline points="{_listed(line.points)}" fill="none" stroke="{line.colour}" '
            f'stroke-width="{line.width:.1f}"/>'
        )
        if line.head:
            parts.append(f'<polygon points="{_listed(line.head)}" fill="{line.colour}"/>')
    parts += [
        f'<rect x="{box.left:.1f}" y="{box.top:.1f}" width="{box.right - box.left:.1f}" '
        f'height="{box.bottom - box.top:.1f}" rx="{box.radius}" fill="{box.colours.fill}" '
        f'stroke="{box.colours.outline}"/>'
        for box in page.boxes
    ]
    parts += [
        f'<text x="{text.x:.1f}" y="{text.y:.1f}" font-size="{text.size}" fill="{text.colour}">'
        f"{escape(text.text, quote=False)}</text>"
        for text in page.texts
    ]
    return "\n".join([*parts, "</svg>\n"])


def _listed(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)


def save_png(page: Page, path: PathLike) -> None:
    """Paint the page into a PNG file."""
    import matplotlib
    from PIL import Image, ImageDraw, ImageFont

    pixels = page.width * page.height
    if pixels > _MAX_PIXELS:
        raise FileError(f"{path}: the picture would have {pixels:,.0f} pixels. Save it as .svg")
    scale, mode = (2, "RGB") if pixels < _SMOOTH_PIXELS else (1, "P")

    def scaled(*points: Point) -> list[tuple[int, int]]:
        return [(round(x * scale), round(y * scale)) for x, y in points]

    image = Image.new(mode, scaled((page.width, page.height))[0], "white")
    pen = ImageDraw.Draw(image)
    for line in page.lines:
        pen.line(scaled(*line.points), line.colour, round(line.width * scale))
        if line.head:
            pen.polygon(scaled(*line.head), line.colour)
    for box in page.boxes:
        corners = scaled((box.left, box.top), (box.right, box.bottom))
        colours = box.colours
        pen.rounded_rectangle(corners, box.radius * scale, colours.fill, colours.outline, scale)
    face = Path(matplotlib.get_data_path(), "fonts", "ttf", "DejaVuSansMono.ttf")
    sizes = {text.size for text in page.texts}
    fonts = {size: ImageFont.truetype(face, size * scale) for size in sizes}
    for text in page.texts:
        pen.text(scaled((text.x, text.y))[0], text.text, text.colour, fonts[text.size], "ms")
    picture = io.BytesIO()
    image.save(picture, "PNG")
    write_bytes(path, picture.getvalue())
