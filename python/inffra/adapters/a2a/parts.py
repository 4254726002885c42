"""Steps as the data parts of a message."""

from collections.abc import Iterable

from a2a.helpers import get_data_parts, new_data_part
from a2a.types import Part

from inffra.adapters.peers import step_from
from inffra.agent import Agent
from inffra.errors import MessageError
from inffra.reasoner import Step

_EXACT = 2**53  # A data part holds each number as a double, which from here on may be rounded.
_DEPTH = 25  # Protobuf allows 100 levels, and spends three on each of JSON's.


def to_part(step: Step) -> Part:
    """Content that a data part cannot hold exactly goes as Prolog text."""
    row = step.to_json()
    if not _is_exact(row.get("content"), _DEPTH):
        row["content"] = str(step.content)
    return new_data_part(row)


def to_steps(parts: Iterable[Part], agent: Agent, peer: str | None) -> list[Step]:
    """The steps in the data parts, which must all be from `peer`, or else from one sender."""
    try:
        rows = get_data_parts(list(parts))
    except ValueError:
        raise MessageError("a data part holds NaN or Infinity, which are not JSON") from None
    steps = []
    for row in rows:
        if not _is_exact(row, 100):
            raise MessageError("a data part rounds numbers from 2**53 on. Send those as strings")
        steps.append(step_from(row, agent, peer))
        peer = steps[0].sender
    return steps


def _is_exact(value: object, depth: int) -> bool:
    if isinstance(value, dict | list):
        members = value.values() if isinstance(value, dict) else value
        return depth > 0 and all(_is_exact(member, depth - 1) for member in members)
    return not isinstance(value, int | float) or abs(value) < _EXACT
