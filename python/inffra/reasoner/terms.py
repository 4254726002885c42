"""Ground terms and steps. Each is its own Prolog text, and Prolog does all the reading."""

import copy
from collections.abc import Iterable
from functools import lru_cache

from inffra.errors import LimitError
from inffra.reasoner.engine import UNBOUNDED, call
from inffra.reasoner.quoting import atom, string

MAX_SIZE = 64 * 1024
MAX_DEPTH = 100


def _quoted(text: str, max_size: int) -> str:
    if isinstance(text, str) and len(text[: max_size + 1].encode(errors="replace")) > max_size:
        raise LimitError(f"a message is larger than {max_size:,} bytes")
    return string(text)


def _is_short(text: object, max_size: int, max_depth: int) -> bool:
    """Such a text is within the limits whatever it holds, and small enough to keep."""
    length = len(text) if isinstance(text, str) else UNBOUNDED
    return length <= MAX_DEPTH and length <= max_depth and 4 * length <= max_size


class Term(str):
    """Prolog text that Prolog wrote, such as `give(bike,ann)`. `int` and `float` read numbers."""

    __slots__ = ()

    @staticmethod
    def read(text: str, max_size: int = MAX_SIZE, max_depth: int = MAX_DEPTH) -> "Term":
        """The ground term in `text`, which may come from anywhere."""
        if _is_short(text, max_size, max_depth):
            return _short_term(text)
        return _term(text, max_size, max_depth)

    @property
    def name(self) -> str:
        """The functor's name, or the plain text of an atom or string. A list's is `[]`."""
        return _parts(self)[0]

    @property
    def args(self) -> tuple["Term", ...]:
        """The arguments of a compound, or the members of a list."""
        return _parts(self)[1]


@lru_cache(maxsize=4096)
def _parts(term: Term) -> tuple[str, tuple[Term, ...]]:
    name, arguments = call("terms", f"parts({string(term)})")
    return name, tuple(map(Term, arguments))


class Step(str):
    """A ground message or action: `Step("request(ann,bob,lunch)")`.

    The performative and the parties are plain text. An action has no receiver, and its content
    is what is done.
    """

    performative: str
    sender: str
    receiver: str | None
    content: Term | None
    audience: tuple[str, ...] = ()
    """For an action that an agent returns: the parties that it has dealt with in that encounter."""

    def __new__(cls, text: str, max_size: int = MAX_SIZE, max_depth: int = MAX_DEPTH) -> "Step":
        if _is_short(text, max_size, max_depth):
            return text if isinstance(text, Step) else _short_step(text)
        return _step(text, max_size, max_depth)

    @staticmethod
    def written(text: str) -> "Step":
        """A step that we wrote ourselves, to which the limits on messages do not apply."""
        return _short_step(text) if len(text) <= MAX_DEPTH else _step(text, UNBOUNDED, 1000)

    @staticmethod
    def stop(sender: str, receiver: str) -> "Step":
        return Step.written(f"stop({atom(sender)},{atom(receiver)})")

    @staticmethod
    def of(
        text: str, performative: str, sender: str, receivers: list[str], contents: list[str]
    ) -> "Step":
        """The step that Prolog has already taken apart, as bridge/terms.pl replies with it."""
        step = str.__new__(Step, text)
        step.performative = performative
        step.sender = sender
        step.receiver = receivers[0] if receivers else None
        step.content = Term(contents[0]) if contents else None
        return step

    def addressed(self, audience: Iterable[str]) -> "Step":
        """A copy with that audience."""
        step = copy.copy(self)
        step.audience = tuple(audience)
        return step

    def __reduce__(self) -> tuple[object, ...]:
        receivers = [] if self.receiver is None else [self.receiver]
        contents = [] if self.content is None else [str(self.content)]
        return Step.of, (str(self), self.performative, self.sender, receivers, contents)


def _step(text: str, max_size: int = MAX_SIZE, max_depth: int = MAX_DEPTH) -> Step:
    return Step.of(*call("terms", f"step({_quoted(text, max_size)},{max_depth})"))


def _term(text: str, max_size: int = MAX_SIZE, max_depth: int = MAX_DEPTH) -> Term:
    return Term(call("terms", f"term({_quoted(text, max_size)},{max_depth})"))


_short_step = lru_cache(maxsize=16384)(_step)
_short_term = lru_cache(maxsize=4096)(_term)


@lru_cache(maxsize=4096)
def shown(canonical: str) -> str:
    """The canonical text of a move as people read it, with operators."""
    text: str = call("terms", f"shown({string(canonical)})")
    return text
