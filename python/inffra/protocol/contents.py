"""The content in a log's cells, as Prolog text."""

import logging
import re
from collections.abc import Iterable
from contextlib import suppress

from inffra.errors import InffraError, LimitError, MessageError, SettingError
from inffra.protocol.columns import decode
from inffra.reasoner import UNBOUNDED, call, string
from inffra.reasoner.data import prolog_text
from inffra.reasoner.terms import MAX_DEPTH, MAX_SIZE

_COMMAS = re.compile(r"[-+]?\d[\d. ]*,[\d.,]*\d([eE][-+]?\d+)?")
_OBJECT = re.compile(r'[\[\s]*\{\s*"')
_AS_JSON = "For JSON, give --content json"
_AS_TEXT = "For plain text, give --content text"


class Contents:
    """A string is read as `language` says, and anything else is JSON data."""

    def __init__(self, language: str) -> None:
        if language not in ("prolog", "json", "text"):
            raise SettingError(f"--content {language}: it must be prolog, json or text")
        self._language = language
        self._terms: dict[str, str | InffraError] = {}
        self._warned = False

    def prepare(self, cells: Iterable[object]) -> None:
        """Read many cells in one call to Prolog, ahead of `term`."""
        if self._language == "prolog":
            self._terms = _read_terms({cell for cell in cells if isinstance(cell, str) and cell})

    def term(self, cell: object) -> str:
        """Empty where there is no content."""
        if isinstance(cell, str) and cell:
            if self._language == "prolog":
                return self._prolog(cell)
            if self._language == "json":
                cell = _data(cell)
        elif cell == "":
            cell = None
        return "" if cell is None else prolog_text(cell, MAX_SIZE, MAX_DEPTH, depth=1)

    def _prolog(self, text: str) -> str:
        term = self._terms.get(text) or _read_terms({text})[text]
        if isinstance(term, InffraError):
            raise term
        if term[0] in "[{" and not self._warned and _is_json_object(text):
            self._warned = True
            logging.getLogger("inffra").warning("%.60r is read as Prolog. %s", text, _AS_JSON)
        return term


def _data(text: str) -> object:
    try:
        return decode(text)
    except (ValueError, RecursionError) as error:
        cause = getattr(error, "msg", "it is nested too deeply, or a number is too long")
        hint = f"{_AS_TEXT}, and for terms --content prolog"
        raise MessageError(f"content: {text[:60]!r} is not JSON: {cause}. {hint}") from None


def _is_json_object(text: str) -> bool:
    """Or an array of them. Prolog can read most such text, but not as an object."""
    with suppress(MessageError):
        return bool(_OBJECT.match(text) and _data(text))
    return False


def _read_terms(texts: set[str]) -> dict[str, str | InffraError]:
    """Each text as Prolog writes it back, or the reason why it is no content."""
    terms: dict[str, str | InffraError] = {}
    quoted = {}
    for text in texts:
        try:
            if len(text) > MAX_SIZE:
                raise LimitError(f"the content is larger than {MAX_SIZE:,} bytes")
            if _COMMAS.fullmatch(text):
                raise MessageError(
                    f"content: {text[:60]} may have a decimal comma, or commas between thousands. "
                    f"Write a number as 1234.5, and a pair as (12,5)"
                )
            quoted[text] = string(text)
        except InffraError as error:
            terms[text] = error
    replies = call("logs", f"contents([{','.join(quoted.values())}],{MAX_DEPTH - 1})", UNBOUNDED)
    for text, reply in zip(quoted, replies, strict=True):
        if isinstance(reply, str):
            terms[text] = reply
        else:
            hint = _AS_JSON if _is_json_object(text) else _AS_TEXT
            terms[text] = MessageError(f"content: {reply[0]}. Content is a Prolog term. {hint}")
    return terms
