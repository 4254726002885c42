"""`inffra check`."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from inffra.cli.options import (
    ColumnOption,
    ContentOption,
    FilesArgument,
    JsonOption,
    parse_columns,
    print_json,
    show,
)
from inffra.errors import SettingError
from inffra.text import counted


def check(
    files: FilesArgument,
    log: Annotated[
        Path | None,
        typer.Option("--log", metavar="LOG", help="Also check these conversations (CSV or JSONL)."),
    ] = None,
    column: ColumnOption = None,
    content: ContentOption = "prolog",
    as_json: JsonOption = False,
) -> None:
    """Look for mistakes in frame files, and in a log of conversations."""
    from inffra.protocol import checking
    from inffra.protocol.conformance import check_log

    columns = parse_columns(column)
    if not log and (columns or content != "prolog"):
        raise SettingError("--column and --content say how to read a log. Name it with --log")
    problems = checking.check(*files)
    errors = sum(problem.severity == "error" for problem in problems)
    report = (
        check_log(*files, log=log, columns=columns, content=content) if log and not errors else None
    )
    if as_json:
        document: dict[str, object] = {"problems": [asdict(problem) for problem in problems]}
        print_json(document | ({"log": report.to_json()} if report else {}))
    else:
        for problem in problems:
            show(problem)
        show(f"{counted(errors, 'error')}, {counted(len(problems) - errors, 'warning')}")
        if log:
            show(report or f"{log} was not checked. Mend the errors first")
    if errors or (report and report.violations):
        raise typer.Exit(1)
