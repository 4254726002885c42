"""Users' Prolog files, loaded into a module that no one else sees."""

import itertools
import weakref
from dataclasses import dataclass
from typing import Literal

from inffra.errors import FileError, LimitError, PrologError
from inffra.files import PathLike, read_text
from inffra.reasoner.engine import INFERENCES, STACK, call, postpone
from inffra.reasoner.quoting import atom, string
from inffra.reasoner.terms import Term

MAX_SUBSTITUTIONS = 100_000

_numbers = itertools.count()


@dataclass(frozen=True)
class Problem:
    """A mistake in a file, with its place."""

    severity: Literal["error", "warning"]
    file: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.file}:{self.line}: {self.severity}: {self.message}"


class Program:
    """The frames and knowledge of some files. Its Prolog memory is freed when it is discarded.

    With `strict`, the default, any error in the files is raised. Otherwise see `problems`.
    """

    def __init__(self, *files: PathLike, strict: bool = True) -> None:
        if not files:
            raise FileError("name at least one frame file")
        texts = [read_text(file) for file in files]
        sources = ",".join(
            f"{atom(_shown(file))}-{string(text)}" for file, text in zip(files, texts, strict=True)
        )
        self.module = f"inffra_{next(_numbers)}"
        self.close = weakref.finalize(self, postpone, "program", f"unload({self.module})")
        self.close.atexit = False  # An exit handler may still want to save.
        size = sum(map(len, texts))  # Loading gets an allowance that grows with the files.
        try:
            rows = call(
                "program",
                self.flagged(f"load({self.module},[{sources}])"),
                INFERENCES + 500 * size,
                STACK + 100 * size,
            )
        except (LimitError, PrologError) as error:
            raise FileError(f"{', '.join(map(_shown, files))}: {error}") from None
        self.problems = [Problem(*row) for row in rows]
        errors = [str(problem) for problem in self.problems if problem.severity == "error"]
        if strict and errors:
            raise FileError("\n".join(errors))

    def query(
        self,
        goal: str,
        limit: int = MAX_SUBSTITUTIONS,
        inferences: int = INFERENCES,
        stack: int = STACK,
    ) -> list[dict[str, Term]]:
        """The bindings of each solution of `goal`, which runs as code."""
        request = self.flagged(f"query({self.module},{string(goal)},{limit})")
        answers = call("program", request, inferences, stack)
        return [{name: Term(value) for name, value in answer} for answer in answers]

    def flagged(self, request: str) -> str:
        """The same request, under the program's own Prolog flags, which it may add to."""
        return f"with_flags({self.module},{request})"


def _shown(file: PathLike) -> str:
    """The path as text, though the locale may not have decoded it."""
    return str(file).encode(errors="surrogateescape").decode(errors="replace")
