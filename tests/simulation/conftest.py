"""Scenarios to run, and the real command to run them with."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

WORLDS = Path(__file__).parent / "worlds"
# A test that runs in the background of a shell inherits that Ctrl-C is ignored.
_CTRL_C = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
COMMAND = [sys.executable, "-c", f"{_CTRL_C}; from inffra.cli import main; main()"]


@pytest.fixture
def walk(tmp_path):
    """A copy of a scenario with a Python world, in an awkward place."""
    return Path(shutil.copytree(WORLDS / "walk", tmp_path / "Zoë's $work" / "walk"))


@pytest.fixture
def scenario(tmp_path):
    """Write a scenario from the text of its files."""

    def write(toml="", world=None, **prolog):
        folder = tmp_path / "own"
        folder.mkdir(exist_ok=True)
        files = {"scenario.toml": toml, "world.py": world}
        for name, text in (files | {f"{stem}.pl": text for stem, text in prolog.items()}).items():
            if text is not None:
                (folder / name).write_text(text, encoding="utf-8")
        return folder

    return write


@pytest.fixture
def start():
    """Start `inffra` in a process group of its own, as a shell would."""
    started = []

    def popen(*arguments, **options):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
        command = [*COMMAND, *map(str, arguments)]
        started.append(subprocess.Popen(command, start_new_session=True, **pipes, **options))
        return started[-1]

    yield popen
    for process in started:
        process.kill()
        process.wait()


@pytest.fixture
def command(start):
    """Run `inffra` to its end."""

    def run(*arguments, **options):
        process = start(*arguments, **options)
        output = process.communicate(timeout=120)
        return subprocess.CompletedProcess(arguments, process.returncode, *output)

    return run


class Signals:
    """The folder through which the walk's runs report, and are held up or made to fail."""

    def __init__(self, folder):
        self.folder = folder

    def give(self, name):
        (self.folder / name).touch()

    def withdraw(self, name):
        (self.folder / name).unlink()

    def started(self):
        """The number, process and scenario folder of each run so far."""
        lines = (self.folder / "started").read_text(encoding="utf-8").splitlines()
        fields = (line.split(" ", 2) for line in lines)
        return [(int(number), int(process), folder) for number, process, folder in fields]

    def await_run(self, wanted):
        """The process of that run, once it has started."""
        self.until(lambda: any(number == wanted for number, *_ in self.started()))
        return next(process for number, process, _ in self.started() if number == wanted)

    @staticmethod
    def until(condition):
        deadline = time.monotonic() + 90
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.02)


@pytest.fixture
def signals(tmp_path):
    folder = tmp_path / "signals"
    folder.mkdir()
    (folder / "started").touch()
    return Signals(folder)
