"""Enforce a protocol on parties that are not inffra's, one step at a time."""

import logging
import threading
from collections import OrderedDict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from inffra.errors import InffraError, LimitError, MessageError, SettingError
from inffra.files import PathLike
from inffra.protocol.schema import Schema, rows_schema
from inffra.reasoner import UNBOUNDED, Program, Step, call
from inffra.reasoner.quoting import atom, string

_MOST_FINISHED = 10_000


@dataclass(frozen=True, slots=True)
class Verdict:
    """Whether a step may be sent. It is true if `ok` is.

    A refusal has one sentence as its `reason`, and the patterns that may come next as `expected`.
    """

    ok: bool
    reason: str | None = None
    expected: tuple[str, ...] = ()

    def __bool__(self) -> bool:
        return self.ok


_ACCEPTED = Verdict(True)


class Monitor:
    """Follows conversations by the frames and knowledge in `files`. Threads may share it.

    With more than `max_conversations` open, the one that has been idle longest is forgotten. So is
    each finished one, after 10,000 more have finished.
    """

    def __init__(self, *files: PathLike, max_conversations: int = 200_000) -> None:
        if type(max_conversations) is not int or max_conversations < 1:
            raise SettingError(f"max_conversations = {max_conversations!r}: give an integer from 1")
        self._program = Program(*files)
        self._most_open = max_conversations
        self._lock = threading.Lock()
        # The number under which Prolog stores each conversation, from the least recently used.
        self._open: OrderedDict[Hashable, int] = OrderedDict()
        self._finished: OrderedDict[Hashable, int] = OrderedDict()
        self._spare: list[int] = []
        self._flagged = True
        self._flagged = bool(self._call("monitor", f"prepare({self._program.module})", UNBOUNDED))

    def submit(self, step: str | Mapping[str, Any], conversation: Hashable = None) -> Verdict:
        """Take `step`, which is Prolog text or a row, or refuse it and change nothing."""
        with self._lock:
            age, number = self._place(conversation)
            try:
                reply = self._ask("submit", age, number, _read(step))
            except (MessageError, LimitError) as error:
                reply = str(error)
            if isinstance(reply, str):
                return Verdict(False, reply, tuple(self._ask("allowed", age, number, "_")))
            if age == "new" and self._spare:
                self._spare.pop()
            self._file(conversation, number, finished=bool(reply))
            return _ACCEPTED

    def allowed(self, party: str, conversation: Hashable = None) -> list[str]:
        """The patterns that `party` may send now, apart from `stop`."""
        with self._lock:
            return list(self._ask("allowed", *self._place(conversation), _party(party)))

    def schema(self, party: str, conversation: Hashable = None) -> Schema:
        """What `allowed` says, as a JSON Schema of rows."""
        with self._lock:
            shapes = self._ask("shapes", *self._place(conversation), _party(party))
        return rows_schema(party, shapes)

    def finished(self, conversation: Hashable = None) -> bool:
        """Whether the conversation has begun, and has run to its end or been stopped."""
        with self._lock:
            return conversation in self._finished

    def tell(self, *facts: str) -> None:
        """Add ground facts, of predicates that are declared dynamic."""
        self._change("+", facts)

    def forget(self, *facts: str) -> None:
        """Remove every fact that matches one of `facts`."""
        self._change("-", facts)

    def close(self) -> None:
        """Free its Prolog memory. That also happens when it is discarded."""
        with self._lock:
            self._program.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _place(self, conversation: Hashable) -> tuple[str, int]:
        number = self._open.get(conversation, self._finished.get(conversation))
        if number is not None:
            return "old", number
        return "new", self._spare[-1] if self._spare else len(self._open) + len(self._finished)

    def _file(self, conversation: Hashable, number: int, finished: bool) -> None:
        self._open.pop(conversation, None)
        self._finished.pop(conversation, None)
        kept, most = (self._finished, _MOST_FINISHED) if finished else (self._open, self._most_open)
        kept[conversation] = number
        if len(kept) > most:
            oldest, spare = kept.popitem(last=False)
            self._spare.append(spare)
            if not finished:
                logging.getLogger("inffra").warning("the monitor has forgotten %r", oldest)

    def _change(self, sign: str, facts: tuple[str, ...]) -> None:
        changes = ",".join(f"{sign}({string(fact)})" for fact in facts)
        with self._lock:
            self._call("agent", f"change({self._program.module},[{changes}])")
            self._call("monitor", f"reconsider({self._program.module})")

    def _ask(self, request: str, age: str, number: int, subject: str) -> Any:
        return self._call("monitor", f"{request}({self._program.module},{age},{number},{subject})")

    def _call(self, handler: str, goal: str, *limits: int) -> Any:
        if not self._program.close.alive:
            raise InffraError("the monitor is closed")
        return call(handler, self._program.flagged(goal) if self._flagged else goal, *limits)


def _read(step: object) -> Step:
    if isinstance(step, Step):
        return step
    if isinstance(step, str):
        return Step(step)
    if isinstance(step, Mapping):
        return Step.from_json(step)
    raise MessageError(f"a step must be a row or Prolog text, not {type(step).__name__}")


def _party(party: object) -> str:
    if not isinstance(party, str):
        raise MessageError(f"a party's name must be a string, not {type(party).__name__}")
    return atom(party)
