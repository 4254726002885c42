"""A decision, laid out for people and as JSON."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

_SHOWN = 5


@dataclass(frozen=True)
class Prediction:
    """The peer's steps in one way through a frame, if the agent makes this choice."""

    steps: list[str]
    probability: float


@dataclass(frozen=True)
class Candidate:
    """One substitution of the agent's own free variables."""

    bindings: dict[str, str]
    expected_utility: float
    predictions: list[Prediction]


@dataclass(frozen=True)
class PossibleFrame:
    frame: str
    q: float
    probability: float
    desirable: bool
    choices: list[Candidate]
    """The best first."""


@dataclass(frozen=True)
class PossibleReply:
    step: str
    probability: float


@dataclass(frozen=True)
class PossibleMove:
    step: str
    value: float
    bonus: float
    """What exploring adds to its value."""
    replies: list[PossibleReply]
    """All that the peer may do on its next turn, if it has one. Silence counts as `stop`."""


@dataclass(frozen=True)
class Finding:
    """An attribute that matters: how often the peer gave a reply, under a condition and not."""

    attribute: str
    condition: str
    reply: str
    rate: float
    rate_otherwise: float


@dataclass(frozen=True)
class Explanation:
    """Why an agent did, or would do, what it did. Print it, or read its fields."""

    agent: str
    peer: str
    prefix: list[str]
    state: str
    temperature: float
    chosen: str | None
    ended: str | None
    """Why the frame that the paper's agent had been following ended here."""
    frames: list[PossibleFrame]
    impossible: dict[str, str]
    """Why each other frame is not possible."""
    moves: list[PossibleMove]
    """The best first."""
    step: str | None
    """The move that it chose."""
    attributes: list[Finding] = field(default_factory=list)
    by_frame: bool = False
    """The agent chose a frame, as the paper's does, and not a move."""

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __str__(self) -> str:
        where = f"after {', '.join(self.prefix[-_SHOWN:])}" if self.prefix else "about to open"
        lines = [f"{self.agent} with {self.peer}, {where}"]
        lines += self._frame_lines() if self.by_frame else self._move_lines()
        lines += [f"{frame}: not possible: {reason}" for frame, reason in self.impossible.items()]
        return "\n".join(lines)

    def _move_lines(self) -> Iterator[str]:
        for move in self.moves[:_SHOWN]:
            bonus = f" + {move.bonus:.3f} to explore" if round(move.bonus, 3) else ""
            mark = ", chosen" if move.step == self.step else ""
            yield f"{move.step}: value {move.value:.3f}{bonus}{mark}"
            yield from (f"  {each.probability:.0%}: {each.step}" for each in move.replies[:_SHOWN])
        if len(self.moves) > _SHOWN:
            yield f"and {len(self.moves) - _SHOWN:,} more"
        if self.step is None:
            yield "it makes no move"
        for each in self.attributes:
            yield (
                f"{self.peer} replies {each.reply} {each.condition} ({each.attribute}): "
                f"{each.rate:.0%}, against {each.rate_otherwise:.0%} otherwise"
            )

    def _frame_lines(self) -> Iterator[str]:
        yield f"state: {self.state}"
        if self.ended:
            yield self.ended
        for frame in self.frames:
            mark = ", chosen" if frame.frame == self.chosen else ""
            chance = f"probability {frame.probability:.2f}" if frame.desirable else "undesirable"
            yield f"{frame.frame}: Q {frame.q:.3f}, {chance}{mark}"
            for choice in frame.choices[:_SHOWN]:
                bindings = ", ".join(f"{name} = {value}" for name, value in choice.bindings.items())
                source = f" from {bindings}" if bindings else ""
                yield f"  expects {choice.expected_utility:.3f}{source}"
                for prediction in choice.predictions[:_SHOWN]:
                    yield f"    {prediction.probability:.0%}: {', '.join(prediction.steps)}"
            if len(frame.choices) > _SHOWN:
                yield f"  and {len(frame.choices) - _SHOWN:,} more"
