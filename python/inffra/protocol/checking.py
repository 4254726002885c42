"""Look for mistakes in frame files. The rules are in prolog/inffra/checking.pl."""

from inffra.files import PathLike
from inffra.reasoner import UNBOUNDED, Problem, Program, call


def check(*files: PathLike) -> list[Problem]:
    """Every error and warning in `files`, taken together as one agent's, by file and line."""
    program = Program(*files, strict=False)
    rows = call("checking", f"warnings({program.module})", UNBOUNDED)
    problems = program.problems + [Problem(*row) for row in rows]
    return sorted(problems, key=lambda problem: (problem.file, problem.line, problem.severity))
