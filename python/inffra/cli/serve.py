"""`inffra serve`."""

import logging
import re
import time
import tomllib
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from inffra.cli.options import FilesArgument, MemoryOption, SetOption, parse_settings, show
from inffra.errors import FileError, InffraError, SettingError
from inffra.files import read_text
from inffra.text import printable

if TYPE_CHECKING:
    from inffra.reasoner import Step


def _file(name: str, help: str) -> Any:
    return typer.Option(name, metavar="FILE", help=help)


def serve(
    files: FilesArgument,
    name: Annotated[str, typer.Option("--agent", metavar="NAME", help="The agent's name.")],
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 8000,
    host: Annotated[str, typer.Option(help="Any but loopback needs --tokens.")] = "127.0.0.1",
    store: Annotated[Path | None, _file("--store", "Go on from here after a restart.")] = None,
    tokens: Annotated[Path | None, _file("--tokens", 'TOML lines of peer = "token".')] = None,
    log: Annotated[Path | None, _file("--log", "Append each step, as JSON Lines.")] = None,
    timeout: Annotated[float, typer.Option(help="Seconds for which a peer may be silent.")] = 300,
    max_body: Annotated[int, typer.Option(help="Bytes in a request.")] = 256 * 1024,
    max_rate: Annotated[float, typer.Option(help="Requests a second from a peer.")] = 2000,
    memory: MemoryOption = None,
    seed: Annotated[int | None, typer.Option(help="Seeds the agent's random draws.")] = None,
    settings: SetOption = None,
) -> None:
    """Serve an agent over A2A."""
    from inffra.agent import Agent, Settings
    from inffra.validation import checked

    try:
        from inffra.adapters import a2a
        from inffra.adapters.a2a.gate import is_loopback
    except ImportError as error:
        raise InffraError(str(error)) from None
    if tokens is None and not is_loopback(host):
        raise SettingError(f"--host {host} is open to other machines, so it needs --tokens")
    secrets = None if tokens is None else _read_tokens(tokens)
    chosen: dict[str, Any] = {"timeout": timeout} | parse_settings(settings)
    checked(Settings, chosen)  # So that --set cannot name the other keywords of Agent.
    _log_to_stderr()

    def on_drop(task: Hashable, _: str, steps: list["Step"]) -> None:
        for step in steps:
            write(step, task)

    with (
        _appending(log) as write,
        Agent(name, *files, seed=seed, memory=memory, store=store, on_drop=on_drop, **chosen) as it,
    ):
        app = a2a.app(it, tokens=secrets, max_body=max_body, max_rate=max_rate, on_step=write)
        a2a.run(app, host, port, lambda url: show(f"{name} listens on {url}"))


def _read_tokens(path: Path) -> dict[str, str]:
    try:
        return tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:  # Its message may quote a token.
        line = re.search(r"\(at line (\d+)", str(error))
        place = f"{path}:{line[1]}" if line else path
        raise FileError(f'{place}: write each peer once, as peer = "token"') from None


@contextmanager
def _appending(path: Path | None) -> Iterator[Callable[["Step", Hashable], None]]:
    """A function that logs a step. By then the step is stored, so a failure is only reported."""
    from inffra.protocol.logs import log_line

    if path is None:
        yield lambda *_: None
        return
    with path.open("a+b", buffering=0) as stream:
        if path.is_file() and stream.seek(max(stream.tell() - 1, 0)) and stream.read() != b"\n":
            stream.write(b"\n")  # A crash has cut the last row short.

        def write(step: "Step", task: Hashable) -> None:
            line = log_line(str(task), step, time.time()).encode()
            try:
                if (written := stream.write(line)) < len(line):
                    stream.truncate(stream.tell() - written)  # Half a line would spoil the next.
                    raise OSError(0, "the disk is full")
            except OSError as error:
                logging.getLogger("inffra").error("%s: cannot write: %s", path, error.strerror)

        yield write


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return f"{record.levelname.lower()}: {printable(super().format(record))}"


def _log_to_stderr() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    logging.basicConfig(handlers=[handler])
    logging.getLogger("a2a").setLevel(logging.CRITICAL)  # It has a traceback for each bad request.
