"""Ground terms and steps. Each is its own Prolog text, and Prolog does all the reading."""

import copy
from collections.abc import Iterable, Mapping
from functools import lru_cache
from typing import Any

from inffra.errors import MessageError
from inffra.reasoner.data import prolog_text, python_data, too_large
from inffra.reasoner.engine import UNBOUNDED, call
from inffra.reasoner.quoting import atom, string

MAX_SIZE = 64 * 1024
MAX_DEPTH = 100


def _quoted(text: str, max_size: int) -> str:
    if isinstance(text, str) and len(text[: max_size + 1].encode(errors="replace")) > max_size:
        raise too_large(max_size)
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

    @staticmethod
    def from_json(value: object, max_size: int = MAX_SIZE, max_depth: int = MAX_DEPTH) -> "Term":
        """`value` as pure data, in which a string is an atom whatever it holds."""
        return Term(call("terms", f"text({prolog_text(value, max_size, max_depth)})"))

    def to_json(self) -> Any:
        """The data that `from_json` would take, or Prolog text if the term is not data."""
        replies = call("terms", f"data({string(self)})")
        return python_data(replies[0]) if replies else str(self)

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
    _limits: tuple[int, int] | None = None
    """The size and depth that it is known to be within."""

    def __new__(cls, text: str, max_size: int = MAX_SIZE, max_depth: int = MAX_DEPTH) -> "Step":
        if isinstance(text, Step) and text._limits == (max_size, max_depth):
            return text
        if _is_short(text, max_size, max_depth):
            return text if isinstance(text, Step) else _short_step(text)
        return _step(text, max_size, max_depth)

    @staticmethod
    def written(text: str) -> "Step":
        """A step that we wrote ourselves, to which the limits on messages do not apply."""
        return _short_written(text) if len(text) <= MAX_DEPTH else _written(text)

    def with_fields(self, goal: Term) -> "Step":
        """An opening of ours, with the further keys that the objects of its `goal` have."""
        return Step.of(*call("terms", f"with_fields({self},{goal})")) if "{" in goal else self

    @staticmethod
    def from_json(
        row: Mapping[str, Any], max_size: int = MAX_SIZE, max_depth: int = MAX_DEPTH
    ) -> "Step":
        """The step in a row, which has a `sender`, `receiver`, `performative` and `content`.

        Content that is a string is Prolog text, and any other is data. Further keys are ignored.
        """
        performative, *parties = names = _names(row)
        content = row.get("content")
        _quoted("".join(names), max_size)
        if content is None:
            given = "none"
        elif isinstance(content, str):
            given = f"text({_quoted(content, max_size)})"
        else:
            given = f"data({prolog_text(content, max_size, max_depth, depth=1)})"
        head = f"{atom(performative)},[{','.join(map(atom, parties))}]"
        step = Step.of(*call("terms", f"row({head},{given},{max_depth})"))
        step._limits = max_size, max_depth
        return step

    def to_json(self) -> dict[str, Any]:
        """The row that `from_json` would take."""
        content = None if self.content is None else self.content.to_json()
        if self.content is not None and (content is None or isinstance(content, str)):
            content = str(self.content)
        return {
            "sender": self.sender,
            "receiver": self.receiver,
            "performative": self.performative,
            "content": content,
        }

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


def _names(row: Mapping[str, Any]) -> list[str]:
    """The performative and the parties."""
    if not isinstance(row, Mapping):
        raise MessageError(f"a row must be an object, not {type(row).__name__}")
    keys = ["performative", "sender"]
    if row.get("performative") != "do":
        keys.append("receiver")
    elif row.get("receiver") not in (None, "") or row.get("content") is None:
        raise MessageError('a row with the performative "do" needs content, and no receiver')
    for key in keys:
        if not isinstance(row.get(key), str) or not row[key]:
            raise MessageError(f'a row needs a "{key}" that is a string, and not empty')
    return [row[key] for key in keys]


def _written(text: str) -> Step:
    return Step.of(*call("terms", f"written({string(text)})"))


def _step(text: str, max_size: int = MAX_SIZE, max_depth: int = MAX_DEPTH) -> Step:
    return Step.of(*call("terms", f"step({_quoted(text, max_size)},{max_depth})"))


def _term(text: str, max_size: int = MAX_SIZE, max_depth: int = MAX_DEPTH) -> Term:
    return Term(call("terms", f"term({_quoted(text, max_size)},{max_depth})"))


_short_step = lru_cache(maxsize=16384)(_step)
_short_written = lru_cache(maxsize=16384)(_written)
_short_term = lru_cache(maxsize=4096)(_term)


@lru_cache(maxsize=4096)
def shown(canonical: str) -> str:
    """The canonical text of a move as people read it, with operators."""
    text: str = call("terms", f"shown({string(canonical)})")
    return text
