"""Every example in the README and under docs/ runs, and prints what its page says.

A page runs top to bottom in a scratch folder that holds a copy of docs/examples/. A fenced block
is treated by its tag:

    any tag with title="PATH"   written to that path
    pycon                       a doctest
    python                      executed, with the same globals as the doctests
    console                     each `$ command` runs, and prints the lines below it
    anything else               left alone

`...` stands for any text. A command may exit non-zero only if the page shows what it prints.
"""

import doctest
import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^ *(`{3,})(\w*)([^\n]*)\n(.*?)^ *\1$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", re.MULTILINE)


def blocks(text):
    """Each fenced block as (the line of its fence, tag, title or None, body)."""
    for fence in FENCE.finditer(text):
        title = re.search(r'title="([^"]+)"', fence[3])
        line = text.count("\n", 0, fence.start()) + 1
        yield line, fence[2], title and title[1], textwrap.dedent(fence[4])


def shows(expected, printed):
    """Blanks at the ends of lines do not count, and a line of `...` may stand for no lines."""
    pattern = ""
    for line in expected.strip("\n").splitlines():
        parts = map(re.escape, line.rstrip().split("..."))
        pattern += "(?:.*?\n)??" if line.strip() == "..." else ".*?".join(parts) + "\n"
    lines = "".join(line.rstrip() + "\n" for line in printed.strip("\n").splitlines())
    return re.fullmatch(pattern, lines, re.DOTALL) is not None


def run_console(body, place):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    commands = COMMAND.findall(body)
    assert commands, f"{place}: a console block needs a `$ command`"
    for command, expected in commands:
        done = subprocess.run(
            ["bash", "-c", command],
            env=os.environ | {"PATH": path, "COLUMNS": "100", "NO_COLOR": "1"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        # Progress goes to stderr, and pages leave it out. They do show errors.
        printed = done.stdout + (done.stderr if done.returncode else "")
        report = f"{place}: $ {command}\nexpected:\n{expected}\ngot:\n{done.stdout}{done.stderr}"
        assert shows(expected, printed), report
        assert done.returncode == 0 or expected.strip(". \n"), report
        assert "Traceback (most recent call last)" not in done.stderr, report


def run_doctest(body, names, page, line):
    test = doctest.DocTestParser().get_doctest(body, {}, page.name, str(page), line)
    test.globs = names
    report = []
    runner = doctest.DocTestRunner(verbose=False, optionflags=doctest.ELLIPSIS)
    result = runner.run(test, out=report.append, clear_globs=False)
    assert result.attempted, f"{page.name}:{line}: a pycon block needs a `>>>` line"
    assert not result.failed, "".join(report)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_of_a_page(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs" / "examples", tmp_path, dirs_exist_ok=True)
    # So that `swipl -p library=prolog FILE` works as it does at the top of a checkout.
    (tmp_path / "prolog").symlink_to(ROOT / "prolog")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)
    names = {"__name__": "__main__"}
    for line, tag, title, body in blocks(page.read_text(encoding="utf-8")):
        if title:
            Path(title).parent.mkdir(parents=True, exist_ok=True)
            Path(title).write_text(body, encoding="utf-8")
        elif tag == "pycon":
            run_doctest(body, names, page, line)
        elif tag == "python":
            exec(compile("\n" * line + body, page, "exec"), names)
        elif tag == "console":
            run_console(body, f"{page.name}:{line}")


def test_the_runner_tells_right_output_from_wrong():
    assert shows("a\n...\nb ... d\n", "a  \nb c d\n")
    assert shows("...\nb\n...\n", "x\ny\nb\nz\n")
    assert not shows("a\n", "a\nb\n")
    assert not shows("", "a\n")
    with pytest.raises(AssertionError):
        run_console("$ false\n...\n", "here")
