"""Bargaining: its instances, its protocol, a playthrough, and that the agent learns.

After a deliberate change of behaviour, run this file to write the playthrough anew.
"""

import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import inffra
from inffra.errors import FileError
from inffra.simulation import UserFile
from inffra.simulation.scenario import Scenario

BARGAINING = Scenario.find("bargaining")
FILES = BARGAINING.folder / "frames.pl", BARGAINING.folder / "player.pl"
PACKAGE = BARGAINING.world.settings.__module__.removesuffix(".world")
instances, table = (import_module(f"{PACKAGE}.{name}") for name in ("instances", "table"))
GOLDEN = Path(__file__).with_name("bargaining_playthrough.txt")
LINES = "2,1,3 1,5,1 2,0,2\n1,1,4 2,4,1 6,4,0\n"


def run(arms, **options):
    return inffra.run("bargaining", arms=arms, **{"runs": 1, "jobs": 1, **options})


def read(text):
    return instances.read(UserFile(path="deals.txt", text=text))


def log_of(arm, folder, **settings):
    run([arm], out=folder, **settings)
    (log,) = Path(folder).glob("transcripts/**/*.csv")
    return log


def playthrough():
    lines = []
    for arm in "rule", "inffra", "self_play_filtered":
        with tempfile.TemporaryDirectory() as folder:
            log = inffra.read_log(log_of(arm, folder, encounters=20, evaluations=1))
        lines += [arm, *(" ".join(steps) for steps in list(log.values())[:4]), ""]
    return "\n".join(lines)


def test_the_playthrough_is_as_committed():
    assert playthrough() == GOLDEN.read_text(encoding="utf-8")


@pytest.mark.parametrize("opponents", ["builtin", "negmas"])
@pytest.mark.parametrize("arm", ["rule", "inffra", "self_play_filtered"])
def test_transcripts_conform_and_keep_to_ten_moves(arm, opponents, tmp_path):
    if opponents == "negmas":
        pytest.importorskip("negmas")
    log = log_of(arm, tmp_path, opponents=opponents, kinds=4, encounters=10, evaluations=2)
    report = inffra.check_log(FILES[0], log=log)
    assert report.conforming == report.conversations >= 4
    assert max(map(len, inffra.read_log(log).values())) <= 10


def test_the_frames_pass_the_checker():
    assert inffra.check(*FILES) == []


def test_negmas_mechanism_changes_nothing_between_our_own_players():
    pytest.importorskip("negmas")
    ours, theirs = (
        run(["self_play"], opponents=where, encounters=20, evaluations=5).rows()
        for where in ("builtin", "negmas")
    )
    assert ours == theirs


def test_a_run_against_negmas_follows_from_its_seed():
    pytest.importorskip("negmas")
    one, other = (run(["boulware"], opponents="negmas", evaluations=5).rows() for _ in range(2))
    assert one == other


def test_the_agent_learns_to_beat_the_concession_strategies():
    result = run(["boulware", "linear", "inffra"], encounters=200, evaluations=40)
    *others, learner = (result.metric(arm, "score").mean for arm in result.arms)
    assert learner > max(others) + 0.2
    growth, bars = result.figures()["scores"].axes
    assert [line.get_label() for line in growth.lines] == result.arms
    assert len(bars.patches) == 15


def test_an_agent_is_told_only_its_own_hand():
    first, second = read(LINES)
    with inffra.Agent("ann", *FILES, seed=0) as ann:
        for instance in first, second:
            table.negotiate(instance, table.Scripted("bob", "boulware"), ann)
        assert ann.query("pool(P), values(V,T)") == [{"P": "[1,1,4]", "V": "[6,4,0]", "T": "10"}]


def test_the_agent_keeps_to_the_pool_and_to_the_deadline():
    with inffra.Agent("ann", *FILES, seed=0) as ann:
        table.brief(ann, read(LINES)[0].first)
        assert ann.hear("offer(bob,ann,[3,0,0])") == ["stop(ann,bob)"]
        nine = ["offer(bob,ann,[2,1,0])", "offer(ann,bob,[2,1,3])"] * 4 + ["offer(bob,ann,[2,1,0])"]
        assert [each.frame for each in ann.consider("bob", nine).frames] == ["take"]


def test_scores_and_pareto_optimality():
    instance = read(LINES)[0]
    steps = [inffra.Step(text) for text in ("offer(a,b,[2,1,3])", "offer(b,a,[2,0,1])")]
    assert table.deal(instance, steps) is None
    deal = table.deal(instance, [*steps, inffra.Step("accept(a,b,[2,0,1])")])
    assert (deal, instance.scores(deal), instance.scores(None)) == ((0, 1, 2), (7, 6), (0, 0))
    assert instance.pareto_optimal(deal)
    assert not instance.pareto_optimal((2, 0, 3))


@pytest.mark.parametrize("kinds", range(1, 7))
def test_generated_instances_keep_their_rules(kinds):
    random = np.random.default_rng(0)
    for _ in range(20):
        instance = instances.generate(random, kinds)
        first, second = instance.first, instance.second
        assert len(first.pool) == kinds and kinds + 2 <= sum(first.pool) <= kinds + 4
        assert first.total == second.total == 10
        assert all(np.add(first.values, second.values))
        assert any(np.multiply(first.values, second.values))


def test_a_file_may_mix_kinds_and_scales_and_its_last_part_is_held_out(tmp_path):
    path = tmp_path / "deals.txt"
    lines = ["2 7 3", "0,2 5,1 5,1", "1,1,1,1,2 9,0,0,0,40 1,2,3,4,5"] * 3 + ["1 500 500"]
    path.write_bytes(b"\xef\xbb\xbf" + "\r\n\r\n".join(lines).encode())
    log = log_of("inffra", tmp_path / "out", instances=str(path), encounters=20)
    openings = [steps[0].content for steps in inffra.read_log(log).values()]
    assert [len(content.args) for content in openings] == [2] * 10 + [5] * 10 + [1] * 10


def test_spacing_and_comments_do_not_matter():
    assert read("# pool, values\n\n 2, 1, 3\t1,5,1  2,0,2 \n1,1,4 2,4,1 6,4,0 # last") == read(
        LINES
    )


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("1,2,3 8,1,0", "expected 3 lists .* found 2"),
        ("1,2,3 8,1 4,0,2", "3 kinds of item, but the first player has 2 values"),
        ("1,2,3 8,1,0 4,x,2", "'x' is not a whole number"),
        ("#REF!,2,3 8,1,0 4,0,2", "'#REF!' is not a whole number"),
        ("1,-2,3 8,1,0 4,0,2", "'-2' is not a whole number"),
        ("1,2,3 8,1,0 0,0,0", "worth nothing to the second player"),
        ("99,99,99 1,1,1 1,1,1", "1,000,000 splits"),
    ],
)
def test_a_wrong_line_is_named_with_its_cause(line, cause, tmp_path):
    path = tmp_path / "deals.txt"
    path.write_text(f"{LINES}\n{line}\n")
    with pytest.raises(inffra.InffraError, match=f"deals.txt:4: .*{cause}"):
        run(["linear"], instances=str(path))


def test_one_instance_is_too_few():
    with pytest.raises(FileError, match="two instances or more"):
        read("1 1 1\n")


def test_without_negmas_the_command_says_how_to_install_it():
    code = "import sys; sys.modules['negmas'] = None; from inffra.cli import main; main()"
    arguments = ["run", "bargaining", "--set", "opponents=negmas"]
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert done.returncode and "Traceback" not in done.stderr
    assert "pip install 'inffra[negmas]'" in done.stderr


if __name__ == "__main__":
    GOLDEN.write_text(playthrough(), encoding="utf-8")
