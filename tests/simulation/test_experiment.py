"""Arms, seeds, settings, sweeps and results, through the Python interface."""

import csv
import json
from functools import partial

import numpy as np
import pytest

import inffra
from inffra.errors import FileError, InffraError, SettingError

run = partial(inffra.run, jobs=1)
sweep = partial(inffra.sweep, jobs=1)
HEAD = "from inffra.simulation import Outcome\nUSES_AGENTS = False\n"


def rows(path):
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


def test_default_arms_and_runs_come_from_the_scenario(walk):
    result = run(walk)
    assert (result.arms, result.runs) == (["level", "rising"], 3)
    assert run(walk, arms=["rare", "level", "rare"]).arms == ["rare", "level"]


def test_all_arms_meet_the_same_worlds(walk):
    result = run(walk)
    np.testing.assert_allclose(result.values("rising", "end") - result.values("level", "end"), 20)


def test_a_run_depends_only_on_the_seed_and_its_number(walk):
    def ends(**options):
        return run(walk, **options).values("level", "end").tolist()

    assert ends(runs=5)[:2] == ends(runs=2, arms="level")
    assert len({*ends(seed=0), *ends(seed=1)}) == 6


def test_processes_give_the_same_result(walk):
    assert inffra.run(walk, jobs=2).to_json() == run(walk).to_json()


def test_the_user_overrides_the_arm_which_overrides_the_defaults(walk):
    assert run(walk).settings("rising").model_dump(include={"length", "drift"}) == {
        "length": 20,
        "drift": 1,
    }
    assert run(walk, drift=3).settings("rising").drift == 3
    assert "drift" not in run(walk).to_json()["settings"]
    assert run(walk, settings={"drift": 3}).to_json()["settings"]["drift"] == 3


def test_one_run_gives_valid_json(walk):
    end = json.loads(json.dumps(run(walk, runs=1).to_json(), allow_nan=False))["arms"]["level"]
    assert end["end"]["ci95"] == [end["end"]["mean"]] * 2


def test_a_vectorised_world_gets_its_runs_together(scenario):
    world = "def run_batch(trials):\n"
    world += "    return [Outcome({'k': t.number, 'size': len(trials)}) for t in trials]"
    result = run(scenario(world=HEAD + world), runs=4)
    assert result.values("default", "k").tolist() == [0, 1, 2, 3]
    assert result.metric("default", "size").mean == 4


def test_a_metric_without_values_is_left_out(scenario):
    world = "def run(trial):\n    nan = float('nan')\n"
    world += "    return Outcome({'never': nan, 'once': nan if trial.number else 7})"
    result = run(scenario(world=HEAD + world))
    assert result.to_json()["arms"] == {"default": {"once": {"mean": 7, "ci95": [7, 7]}}}


def test_a_file_in_the_scenario_counts_from_there_and_the_users_from_here(walk, monkeypatch):
    (walk / "start.txt").write_text("100")
    (walk.parent / "start.txt").write_text("200")
    with (walk / "scenario.toml").open("a") as manifest:
        manifest.write('start = "start.txt"\n')
    monkeypatch.chdir(walk.parent)
    own, given = run("walk", arms="rare"), run("walk", arms="rare", start="start.txt")
    assert given.metric("rare", "end").mean - own.metric("rare", "end").mean == pytest.approx(100)
    assert given.to_json()["settings"]["start"] == "start.txt"


def test_an_edited_world_is_imported_anew(walk):
    run(walk)
    (walk / "steps.py").write_text("import numpy\nwalk = lambda *_: numpy.ones(3)\n")
    assert run(walk).metric("level", "end").mean == 1


def test_saving_writes_tidy_tables_transcripts_and_a_picture(walk, tmp_path):
    result = run(walk, transcripts=2)
    out = result.save(tmp_path / "new" / "out")
    assert json.loads((out / "summary.json").read_text()) == result.to_json()
    assert json.loads((out / "settings.json").read_text())["rising"]["drift"] == 1
    assert float(rows(out / "summary.csv")[1]["mean"]) == result.metric("rising", "end").mean
    assert len(rows(out / "runs.csv")) == 6
    last = rows(out / "curves.csv")[-1]
    assert (last["arm"], last["curve"], last["x"]) == ("rising", "path", "20.0")
    assert float(last["high"]) == pytest.approx(result.metric("rising", "end").high)
    assert [path.read_text() for path in sorted(out.glob("*/level/*/*"))] == ["run 0", "run 1"]
    assert (out / "curves.png").read_bytes().startswith(b"\x89PNG")


def test_names_stay_text_in_files_tables_and_pictures(scenario, tmp_path):
    world = "def run(trial):\n    return Outcome({r'$\\no$': 1}, files={'../x': ''})"
    folder = scenario("[arms.'=$\\oops$']\n[arms.'../up']\n[arms._low]", HEAD + world)
    out = run(folder).save(tmp_path / "out")
    assert rows(out / "summary.csv")[0]["arm"] == "'=$\\oops$"
    assert len(list(out.glob("transcripts/*/0/*"))) == 3
    assert (out / "metrics.png").exists()


def test_a_world_may_draw_its_own_pictures(walk):
    with (walk / "world.py").open("a") as world:
        world.write(
            "def draw(result):\n"
            "    from inffra.simulation.plots import new_figure, plot_band\n"
            "    figure, (axes,) = new_figure()\n"
            "    plot_band(axes, result.curve('rising', 'path'), 'up')\n"
            "    return {'mine': figure}\n"
        )
    assert run(walk).plot().axes[0].lines[0].get_label() == "up"
    with pytest.raises(InffraError, match="cannot draw: unknown arm 'rising'"):
        run(walk, arms="level").plot()
    with pytest.raises(FileError, match="picture format"):
        run(walk).plot("figure.docx")


def test_each_point_of_a_sweep_equals_a_plain_run(walk, tmp_path):
    swept = sweep(walk, {"length": np.array([4, 2, 4]), "drift": [0, 0.5]}, arms="level")
    assert swept.at(length=2, drift=0.5).rows()[0]["mean"] == (
        run(walk, length=2, drift=0.5).metric("level", "end").mean
    )
    assert swept.to_json()["sweep"]["level,length=4,drift=0.5"] == {
        "arm": "level",
        "settings": {"length": 4, "drift": 0.5},
    }
    table = rows(swept.save(tmp_path / "out") / "summary.csv")
    assert len(table) == 4
    assert list(table[0]) == ["length", "drift", "arm", "metric", "mean", "low", "high"]
    assert [line.get_xdata().tolist() for line in swept.plot().axes[0].lines] == [[2, 4]] * 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"arms": ["risin"]}, "unknown arm 'risin'. Did you mean 'rising'"),
        ({"lenght": 3}, "^unknown setting 'lenght'. Did you mean 'length'"),
        ({"peer_model": "paper"}, "unknown setting 'peer_model'"),
        ({"length": 0}, "^length = 0: input should be greater than or equal to 1"),
        ({"drift": float("nan")}, "finite"),
        ({"start": "nowhere.txt"}, "nowhere.txt: No such file"),
        ({"runs": 0}, "runs = 0"),
        ({"seed": -1}, "seed = -1"),
        ({"scheduler": "tcp://127.0.0.1:1"}, "either jobs or a scheduler"),
    ],
)
def test_a_mistake_in_the_call_is_named(walk, options, message):
    with pytest.raises(InffraError, match=message):
        run(walk, **options)


def test_a_bad_sweep_is_refused_before_any_run(walk, signals):
    with pytest.raises(SettingError, match="length = 0"):
        sweep(walk, {"length": [1, 0]}, signals=str(signals.folder))
    assert not signals.started()
    with pytest.raises(SettingError, match="both set and swept"):
        sweep(walk, {"length": [1, 2]}, length=3)
    with pytest.raises(SettingError, match="needs a list"):
        sweep(walk, {"length": []})


@pytest.mark.parametrize(
    ("world", "message"),
    [
        ("def run(:", r"world.py:3: SyntaxError"),
        ("import not_there", r"world.py:3: ModuleNotFoundError"),
        ("", r"define run\(trial\)"),
        ("def run(trial):\n    1 / 0", r"arm default, seed 0, run 0: .*world.py:4: ZeroDivision"),
        ("def run(trial):\n    return {}", "return one Outcome"),
        ("def run(trial):\n    return Outcome({'m': 1e999})", "'m' is infinite"),
        ("def run(trial):\n    return Outcome({}, {'c': [1, 2]}, [1])", "one number for each x"),
    ],
)
def test_a_mistake_in_the_world_is_named(scenario, world, message):
    with pytest.raises(InffraError, match=message):
        run(scenario(world=HEAD + world))
