"""`inffra mine`: write frames that describe a log."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from inffra.cli.options import ColumnOption, ContentOption, parse_columns, show


def mine(
    log: Annotated[Path, typer.Argument(help="A log of conversations, in CSV or JSON Lines.")],
    output: Annotated[
        Path | None,
        typer.Option("-o", "--output", metavar="FILE", help="Write here, and not to stdout."),
    ] = None,
    min_count: Annotated[
        int,
        typer.Option(min=1, metavar="N", help="Leave out variants of fewer than N conversations."),
    ] = 1,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    column: ColumnOption = None,
    content: ContentOption = "prolog",
) -> None:
    """Mine a frame file from a log of conversations."""
    from inffra.protocol import mining

    protocol = mining.mine(
        log,
        output,
        min_count=min_count,
        force=force,
        columns=parse_columns(column),
        content=content,
    )
    if output is None:
        show(protocol.text, end="")
    show(protocol.summary(), file=sys.stderr if output is None else sys.stdout)
