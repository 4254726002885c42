"""Fixtures that the tests of the core share."""

import itertools
import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest


@pytest.fixture
def favours():
    """The worked example."""
    return Path(__file__).parents[1] / "docs/examples/favours.pl"


@pytest.fixture
def prolog(tmp_path):
    """Write a frame file, whose own text starts on line 2, and return its path."""
    numbers = itertools.count(1)

    def write(*texts):
        path = tmp_path / f"frames{next(numbers)}.pl"
        body = "\n".join(textwrap.dedent(text).strip() for text in texts)
        path.write_text(f":- use_module(library(inffra)).\n{body}\n", encoding="utf-8")
        return path

    return write


@pytest.fixture
def process():
    """Run Python code in a fresh process, with `arguments` as `sys.argv[1:]`."""

    def run(code, *arguments, **environment):
        return subprocess.run(
            [sys.executable, "-c", textwrap.dedent(code), *map(str, arguments)],
            env=os.environ | environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=120,
        )

    return run
