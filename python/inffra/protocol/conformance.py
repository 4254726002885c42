"""Check the conversations of a log against frames."""

from dataclasses import dataclass

from inffra.files import PathLike
from inffra.protocol.logs import batches, read_step_texts
from inffra.reasoner import UNBOUNDED, Program, Step, call
from inffra.text import one_line


@dataclass(frozen=True, slots=True)
class Violation:
    """The first wrong step of a conversation, counting from 1.

    `expected` holds the patterns that would have fitted, and "end" if the conversation could have
    ended. `found` is None where it ended too early.
    """

    conversation: str
    step: int
    expected: tuple[str, ...]
    found: Step | None

    def __str__(self) -> str:
        options = ["the end" if option == "end" else option for option in self.expected]
        return (
            f"conversation {one_line(self.conversation)}, step {self.step}: "
            f"found {self.found or 'the end'}, "
            f"expected {' or '.join(options) or 'a step that no frame provides'}"
        )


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
                for v in self.violations
            ],
        }

    def __str__(self) -> str:
        total = f"{self.conforming:,} of {self.conversations:,} conversations conform"
        return "\n".join([*map(str, self.violations), total])


def check_log(*files: PathLike, log: PathLike) -> LogReport:
    """Check each conversation in `log` against the patterns of the frames in `files`."""
    program = Program(*files)
    conversations = read_step_texts(log)
    violations = []
    for names, text in batches(conversations, conversations):
        for index, step, expected in call(
            "logs", f"violations({program.module},{text})", UNBOUNDED
        ):
            steps = conversations[names[index]]
            found = Step(steps[step - 1]) if step <= len(steps) else None
            violations.append(Violation(names[index], step, tuple(expected), found))
    return LogReport(len(conversations), tuple(violations))
