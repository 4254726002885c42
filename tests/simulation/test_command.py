"""`inffra run`, `list` and `new`, as real processes."""

import json
import os
import subprocess
import sys

import pytest

import inffra
from inffra.cli.options import parse_settings, parse_sweep
from inffra.errors import SettingError


def test_json_is_all_that_reaches_stdout(walk, signals, command):
    done = command("run", walk, "--set", f"signals={signals.folder}", "--jobs", 2, "--json")
    document = json.loads(done.stdout)
    assert list(document) == ["scenario", "seed", "runs", "settings", "arms"]
    assert document == inffra.run(walk, jobs=1, signals=str(signals.folder)).to_json()
    assert "A world may print." in done.stderr


def test_the_table_is_printed_in_any_locale(walk, command):
    done = command("run", walk, "--jobs", 1, env=os.environ | {"LC_ALL": "C"})
    assert done.stdout == f"{inffra.run(walk, jobs=1).summary()}\n"
    assert "±" in done.stdout


def test_a_mistake_is_one_line(command):
    done = command("run", "link_exchang")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "error: unknown scenario 'link_exchang'. Did you mean 'link_exchange'?\n"


def test_list_shows_scenarios_arms_and_settings(walk, command):
    assert {"link_exchange", "commons"} <= set(command("list").stdout.splitlines())
    details = command("list", walk).stdout
    assert "rare (on request)" in details
    assert "length=20     Steps in a walk" in details


def test_new_overwrites_nothing(tmp_path, command):
    (tmp_path / "frames.pl").write_text("mine")
    done = command("new", tmp_path)
    assert done.returncode == 1
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


def test_help_imports_nothing_heavy():
    script = "import atexit, sys; atexit.register(lambda: print(*sys.modules))\n"
    script += "from inffra.cli import main; main()"
    printed = subprocess.check_output([sys.executable, "-c", script, "--help"], text=True)
    assert "Usage: inffra" in printed
    assert not {"numpy", "pydantic", "pyswip", "matplotlib"} & set(printed.split())


def test_values_are_json_or_else_text():
    assert parse_settings(["a=1", "b=true", "c= x=y", "d=[1,2]"]) == {
        "a": 1,
        "b": True,
        "c": "x=y",
        "d": [1, 2],
    }
    assert parse_sweep(["a=1,x", "b=[1,2],[3]", "a=.5"]) == {
        "a": [1, "x", 0.5],
        "b": [[1, 2], [3]],
    }
    with pytest.raises(SettingError, match="write it as --set KEY=VALUE"):
        parse_settings(["rounds"])
