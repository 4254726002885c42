"""The output folder: nothing of the user's is replaced, and nothing stale is taken up."""

import sys

import pytest

import inffra
from inffra.errors import FileError
from inffra.simulation.folder import Folder
from inffra.simulation.results import Result


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    monkeypatch.setattr(Result, "figures", lambda self: {})  # drawing is slow


def run(scenario, out, **options):
    return inffra.run(scenario, out=out, jobs=1, runs=1, **options)


@pytest.mark.parametrize(
    "name", ["settings.json", "runs.csv", "runs/experiment.json", "transcripts/level/0/note.txt"]
)
def test_a_file_of_the_users_is_not_replaced(walk, tmp_path, name):
    file = tmp_path / "out" / name
    file.parent.mkdir(parents=True)
    file.write_text("mine")
    with pytest.raises(FileError, match="is not as inffra wrote it"):
        run(walk, tmp_path / "out")
    assert file.read_text() == "mine"


def test_nor_is_a_table_that_the_user_has_edited(walk, tmp_path):
    result = run(walk, tmp_path / "out")
    result.save(tmp_path / "out")
    with (tmp_path / "out/summary.csv").open("a") as table:
        table.write("my,own,row\n")
    with pytest.raises(FileError, match=r"summary\.csv is not as inffra wrote it"):
        result.save(tmp_path / "out")


def test_a_second_command_on_the_folder_is_refused(walk, tmp_path, command):
    with Folder(tmp_path / "out"):
        assert "in use by another command" in command("run", walk, "--out", tmp_path / "out").stderr
    assert run(walk, tmp_path / "out").resumed == 0


def test_a_new_file_in_the_scenario_is_refused(walk, tmp_path):
    run(walk, tmp_path / "out")
    (walk / "more.txt").touch()
    with pytest.raises(FileError, match=r"more\.txt was added"):
        run(walk, tmp_path / "out")


WORLD = """
from pathlib import Path
from inffra.simulation import Outcome
USES_AGENTS = False
{}
def run(trial):
    return Outcome({{"x": {}}})
"""


@pytest.mark.parametrize(
    ("name", "top", "value"),
    [
        ("data.txt", "", "len((trial.folder / '../data.txt').read_text())"),
        ("own/.hidden", "", "len((trial.folder / '.hidden').read_text())"),
        ("own/prices.log", "", "len((trial.folder / 'prices.log').read_text())"),
        ("data.txt", "TEXT = (Path(__file__).parent / '../data.txt').read_text()", "len(TEXT)"),
        ("outside_helper.py", "import outside_helper", "1"),
    ],
)
def test_any_file_that_a_world_reads_counts(scenario, tmp_path, monkeypatch, name, top, value):
    monkeypatch.syspath_prepend(tmp_path)
    folder = scenario(world=WORLD.format(top, value))
    (tmp_path / name).write_text("1")
    run(folder, tmp_path / "out")
    assert run(folder, tmp_path / "out").resumed == 1
    (tmp_path / name).write_text("22")
    with pytest.raises(FileError, match=f"{name.split('/')[-1]} changed"):
        run(folder, tmp_path / "out")
    sys.modules.pop("outside_helper", None)


@pytest.mark.parametrize(
    "reading",
    [
        ":- ensure_loaded('../shared').",
        ":- include('../shared').",
        ":- prolog_load_context(directory, D), directory_file_path(D, '../shared.pl', F),"
        "   read_file_to_terms(F, _, []).",
    ],
)
def test_any_file_that_prolog_reads_counts(scenario, tmp_path, reading):
    toml = 'files = ["frames.pl"]\nencounters = 2\n[agents.ann]\n[agents.bob]\n'
    folder = scenario(toml, frames=f"{reading}\nframe(f, [hi(_,_)]).\n")
    (tmp_path / "shared.pl").write_text("worth(1).\n")
    run(folder, tmp_path / "out")
    assert run(folder, tmp_path / "out").resumed == 1
    (tmp_path / "shared.pl").write_text("worth(2).\n")
    with pytest.raises(FileError, match=r"shared\.pl changed"):
        run(folder, tmp_path / "out")
