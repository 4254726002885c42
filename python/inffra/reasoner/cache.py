"""Prolog's answers, for the present state of the knowledge and for states that keep coming back."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any

_SIZE = 2_000_000
"""In characters of requests and replies."""
_STATES = 256


class Answers(dict[str, Any]):
    """By request, for one state of the knowledge."""

    size = 0


class Cache:
    """`key` names the present state, or gives "" for one that cannot be told again."""

    def __init__(self, key: Callable[[], str]) -> None:
        self._key = key
        self._present: Answers | None = None
        self._states: OrderedDict[str, Answers | None] = OrderedDict()
        """A state's answers are kept from the second time that it comes."""
        self._is_kept = False
        self.resting_on_cases: list[str] = []
        """The requests whose present answers also lapse with the next case."""
        self._size = 0

    @property
    def answers(self) -> Answers:
        if self._present is None:
            self._present = self._find(self._key())
        return self._present

    def count(self, size: int) -> None:
        """An answer of that size may be kept next."""
        if self._size > _SIZE:
            self.clear()
        self._size += size
        self.answers.size += size

    def outdate_cases(self) -> None:
        while self.resting_on_cases:
            self.answers.pop(self.resting_on_cases.pop(), None)

    def outdate(self) -> None:
        """The knowledge has changed."""
        self.outdate_cases()
        if self._present is not None and not self._is_kept:
            self._size -= self._present.size
        self._present = None

    def clear(self) -> None:
        self._states.clear()
        self.resting_on_cases.clear()
        self._present, self._size = None, 0

    def _find(self, key: str) -> Answers:
        self._is_kept = key in self._states
        known = self._states.pop(key, None)
        answers = Answers() if known is None else known
        if key:
            self._states[key] = answers if self._is_kept else None
        if len(self._states) > _STATES and (stalest := self._states.popitem(last=False)[1]):
            self._size -= stalest.size
        return answers
