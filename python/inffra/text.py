"""Users' text, as it may be shown on a terminal."""

import re

_CONTROLS = r"\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069"


def printable(text: object) -> str:
    """`text` with an escape in place of each control character, but for tabs and line ends."""
    return re.sub(f"[{_CONTROLS}]", _escaped, str(text))


def one_line(text: object) -> str:
    """The same for a name, which must not start a line of its own."""
    return re.sub(f"[{_CONTROLS}\t\n]", _escaped, str(text))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _escaped(match: re.Match[str]) -> str:
    return ascii(match[0])[1:-1]
