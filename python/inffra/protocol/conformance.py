"""Check the conversations of a log against frames."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from inffra.files import PathLike
from inffra.protocol.logs import Log, batches, read_step_texts
from inffra.reasoner import UNBOUNDED, Program, Step, call
from inffra.text import one_line


@dataclass(frozen=True, slots=True)
class Violation:
    """The first wrong step of a conversation, counting from 1.

    `expected` holds the patterns that would have fitted, and "end" if the conversation could have
    ended. `found` is None where it ended too early. `reason` says what is wrong with it.
    """

    conversation: str
    step: int
    expected: tuple[str, ...]
    found: Step | None
    reason: str | None = field(default=None, repr=False, compare=False)

    def __str__(self) -> str:
        options = ["the end" if option == "end" else option for option in self.expected]
        return (
            f"conversation {one_line(self.conversation)}, step {self.step}: "
            f"found {self.found or 'the end'}, "
            f"expected {' or '.join(options) or 'a step that no frame provides'}"
        ) + (f". {one_line(self.reason)}" if self.reason else "")


@dataclass(frozen=True)
class LogReport:
    """Which conversations of a log keep to a protocol."""

    conversations: int
    violations: tuple[Violation, ...]

    @property
    def conforming(self) -> int:
        return self.conversations - len(self.violations)

    def to_json(self) -> dict[str, object]:
        """The object that `inffra check --json` prints under "log"."""
        return {
            "conversations": self.conversations,
            "conforming": self.conforming,
            "violations": [
                {"conversation": v.conversation, "step": v.step, "expected": list(v.expected)}
                | ({"reason": v.reason} if v.reason else {})
                for v in self.violations
            ],
        }

    def __str__(self) -> str:
        total = f"{self.conforming:,} of {self.conversations:,} conversations conform"
        return "\n".join([*map(str, self.violations), total])


def check_log(
    *files: PathLike, log: Log, columns: Mapping[str, str] | None = None, content: str = "prolog"
) -> LogReport:
    """Check each conversation in `log` against the frames in `files`. See also `read_log`."""
    program = Program(*files)
    conversations = read_step_texts(log, columns, content)
    violations = []
    for names, text in batches(conversations, conversations):
        for index, step, expected, *reason in call(
            "logs", f"violations({program.module},{text})", UNBOUNDED
        ):
            steps = conversations[names[index]]
            found = Step(steps[step - 1], UNBOUNDED) if step <= len(steps) else None
            violations.append(Violation(names[index], step, tuple(expected), found, *reason))
    return LogReport(len(conversations), tuple(violations))
