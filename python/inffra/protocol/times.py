"""The order of a log's steps, by its time column."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, time
from typing import Any

from inffra.errors import MessageError

_CLOCK = "a time without a date"


class Timeline:
    """The time of each step. Steps of one time keep the log's order, which may be newest first."""

    def __init__(self) -> None:
        self._times: dict[str, list[float]] = {}
        self._kind: str | None = None
        self._latest = math.nan
        self._trend = 0

    def add(self, conversation: str, cell: str | None) -> None:
        """`cell` is None for a row that has no such column."""
        kind, seconds = ("no time", 0.0) if cell is None else _read(cell)
        self._kind = self._kind or kind
        if kind != self._kind:
            raise MessageError(f"it has {kind}, and earlier rows have {self._kind}")
        if cell is not None:
            times = self._times.setdefault(conversation, [])
            # What happens within conversations tells most. They may be listed in any order.
            before, weight = (times[-1], 2**40) if times else (self._latest, 1)
            self._trend += weight * ((seconds > before) - (seconds < before))
            if kind == _CLOCK and times and seconds < before:
                raise MessageError("its time goes back, or past midnight. Write the date with it")
            times.append(seconds)
            self._latest = seconds

    def sort(self, conversations: Mapping[str, list[Any]]) -> None:
        """Put the steps, which were added in this order, into the order of their times."""
        for name, times in self._times.items():
            steps, rows = conversations[name], range(len(times))
            order = sorted(reversed(rows) if self._trend < 0 else rows, key=times.__getitem__)
            steps[:] = [steps[row] for row in order]


def _read(cell: str) -> tuple[str, float]:
    """The kind of time in `cell`, and its seconds."""
    with suppress(ValueError):
        if math.isfinite(number := float(cell)):
            return "a number for its time", int(cell) if cell.isdecimal() else number
    cell = re.sub(r"(^|[ T])(\d:)", r"\g<1>0\2", cell)  # Spreadsheets write 9:30.
    with suppress(ValueError):
        moment = datetime.fromisoformat(cell.removesuffix(" UTC").upper())
        if moment.tzinfo:
            return "a time with a zone", moment.timestamp()
        return "a time without a zone", moment.replace(tzinfo=UTC).timestamp()
    with suppress(ValueError):
        moment = datetime.combine(datetime(2000, 1, 1), time.fromisoformat(cell), UTC)
        return _CLOCK, moment.timestamp()
    raise MessageError(
        f"cannot read the time {cell[:60]!r}. "
        f"Write a number, or ISO 8601 such as 2027-01-31T09:30:00Z. "
        f"To keep the order of the rows, give --column time="
    )
