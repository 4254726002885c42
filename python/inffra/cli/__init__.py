"""The `inffra` command. Each subcommand is a function in the module of the same name.

Those modules import the rest of inffra inside their function, which keeps `--help` quick.
"""

import io
import sys
import warnings
from importlib import import_module
from typing import Annotated

import typer

from inffra.errors import InffraError
from inffra.text import printable

COMMANDS = [
    "run",
    "list",
    "new",
    "check",
    "draw",
    "shell",
    "explain",
    "mine",
    "serve",
]


def main() -> None:
    """Run the command line. A user's mistake is one message, with no traceback."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.formatwarning = lambda message, *_, **__: f"warning: {printable(message)}\n"
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_inffra)
    for name in COMMANDS:
        app.command(name)(getattr(import_module(f"{__name__}.{name}"), name))
    try:
        app(prog_name="inffra")
    except InffraError as error:
        sys.exit(f"error: {printable(error)}")
    except OSError as error:
        sys.exit(f"error: {printable(error.filename or 'output')}: {error.strerror}")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"inffra {version('inffra')}")
        raise typer.Exit


def _inffra(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Conversation protocols as Prolog facts, and agents that learn which moves pay."""
