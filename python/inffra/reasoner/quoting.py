"""Plain text as Prolog atoms and strings, so that it stays text inside any goal."""

import re

from inffra.errors import MessageError

_BARE = re.compile(r"[a-z][a-zA-Z0-9_]*")
_SPECIAL = re.compile(r"""[^ -~]|['"\\]""")
_UNPRINTABLE = re.compile(r"[^ -~]")
_ESCAPES = {"\n": r"\n", "'": r"\'", '"': r"\"", "\\": "\\\\"}


def _escape(match: re.Match[str]) -> str:
    character = match[0]
    if "\ud800" <= character <= "\udfff":
        raise MessageError(f"{match.string[:60]!a} is not valid Unicode text")
    if "\U000d8000" <= character <= "\U000dffff":  # SWI-Prolog takes these for surrogates.
        raise MessageError(f"{character!a} is an unassigned character that Prolog cannot read")
    return _ESCAPES.get(character) or f"\\x{ord(character):x}\\"


def atom(text: str) -> str:
    """The Prolog atom whose name is `text`."""
    return text if _BARE.fullmatch(text) else f"'{_SPECIAL.sub(_escape, text)}'"


def string(text: str) -> str:
    """The Prolog string that holds `text`."""
    if not isinstance(text, str):
        raise MessageError(f"expected Prolog text, not {type(text).__name__}")
    escaped = text.replace("\\", "\\\\").replace('"', '\\"')
    return f'"{_UNPRINTABLE.sub(_escape, escaped)}"'
