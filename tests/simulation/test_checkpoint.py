"""Finished runs are kept, taken up again, and never mixed with others."""

import json
import os
import signal
from functools import partial

import pytest

import inffra
from inffra.errors import FileError, InffraError
from inffra.simulation.results import Report

run = partial(inffra.run, jobs=1)


@pytest.fixture
def out(tmp_path, monkeypatch):
    monkeypatch.setattr(Report, "write", lambda self, folder: None)  # drawing is slow
    return tmp_path / "out"


def kept(out):
    return sorted(int(path.stem) for path in out.glob("runs/*/[0-9]*.json"))


def test_more_runs_arms_and_values_add_to_what_is_there(walk, out):
    inffra.sweep(walk, {"length": [2]}, jobs=1, runs=2, arms="level", out=out)
    resumed = inffra.sweep(walk, {"length": [2, 3]}, jobs=1, out=out)
    assert resumed.resumed == 2
    assert resumed.to_json() == inffra.sweep(walk, {"length": [2, 3]}, jobs=1).to_json()
    with pytest.raises(FileError, match="a sweep over length=2,3"):
        inffra.sweep(walk, {"length": [4]}, out=out)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"length": 5, "seed": 1}, "with seed 0"),
        ({"length": 6}, "with length=5"),
        ({}, "with length=5"),
        ({"length": 5, "drift": 2}, "where drift was not set"),
    ],
)
def test_other_settings_are_refused(walk, out, options, message):
    run(walk, length=5, out=out)
    with pytest.raises(FileError, match=message):
        run(walk, out=out, **options)
    assert run(walk, length=5, out=out).resumed == 6


@pytest.mark.parametrize("name", ["scenario.toml", "steps.py", "rules/frames.pl", "../start.txt"])
def test_a_changed_file_is_refused(walk, out, name):
    (walk / "rules").mkdir()
    (walk / "rules/frames.pl").touch()
    (walk / "../start.txt").write_text("1")
    run(walk, start=walk / "../start.txt", out=out)
    with (walk / name).open("a") as file:
        file.write("\n")
    with pytest.raises(FileError, match=f"{name} changed"):
        run(walk, start=walk / "../start.txt", out=out)


def test_notes_and_output_within_the_scenario_do_not_count(walk, out):
    (walk / "README.md").write_text("before")
    run(walk, out=walk / "out")
    run(walk, out=walk / "other")
    (walk / "README.md").write_text("after")
    run(walk, runs=4, out=walk / "out")
    assert run(walk, out=walk / "other").resumed == 6


def test_damage_and_bad_folders_are_named(walk, out):
    run(walk, out=out)
    next(out.glob("runs/*/1.json")).write_text("{")
    with pytest.raises(FileError, match=r"1\.json is damaged"):
        run(walk, out=out)
    with pytest.raises(FileError, match="cannot make this folder"):
        run(walk, out=walk / "world.py")
    with pytest.raises(InffraError, match="is the scenario itself"):
        run(walk, out=walk)


@pytest.mark.parametrize(
    ("jobs", "fault", "message"),
    [
        (1, "fail2", r"arm level, seed 7, run 2: .*world.py:\d+: ValueError: told to fail"),
        (2, "fail2", r"arm level, seed 7, run 2: .*world.py:\d+: ValueError: told to fail"),
        (2, "crash2", r"arm level, seed 7, run 2.*a worker process died"),
    ],
)
def test_a_failure_is_reported_and_finished_runs_stay(walk, out, signals, jobs, fault, message):
    options = {"arms": "level", "seed": 7, "signals": str(signals.folder)}
    signals.give(fault)
    with pytest.raises(InffraError, match=message):
        inffra.run(walk, jobs=jobs, out=out, **options)
    finished = kept(out)
    assert finished
    signals.withdraw(fault)
    resumed = run(walk, out=out, **options)
    assert resumed.resumed == len(finished)
    assert resumed.to_json() == run(walk, **options).to_json()


@pytest.mark.parametrize(
    ("jobs", "stop"), [(1, signal.SIGINT), (2, signal.SIGINT), (2, signal.SIGKILL)]
)
def test_an_interrupted_sweep_carries_on(walk, out, signals, start, jobs, stop):
    signals.give("hold2")
    arguments = ["--sweep", "length=3,4", "--set", f"signals={signals.folder}", "--arm", "level"]
    process = start("run", walk, *arguments, "--jobs", jobs, "--out", out)
    signals.await_run(2)
    signals.until(lambda: len(kept(out)) == 4)
    # Ctrl-C reaches the whole group. After SIGKILL, the workers must notice for themselves.
    (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
    _, errors = process.communicate(timeout=30)  # the pipes close when the last worker ends
    if stop == signal.SIGINT:
        assert process.returncode == 130
        assert errors.strip() == (
            f"Interrupted. Finished runs are in {out}; the same command carries on."
        )
    signals.withdraw("hold2")
    options = {"arms": "level", "jobs": 1, "signals": str(signals.folder)}
    resumed = inffra.sweep(walk, {"length": [3, 4]}, out=out, **options)
    assert resumed.resumed == 4
    whole = inffra.sweep(walk, {"length": [3, 4]}, **options)
    assert json.dumps(resumed.to_json()) == json.dumps(whole.to_json())
