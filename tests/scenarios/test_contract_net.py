from collections import Counter
from importlib import import_module
from pathlib import Path

import pytest

import inffra
from inffra import InffraError
from inffra.files import SCENARIOS

GOLDEN = Path(__file__).with_name("contract_net_playthrough.txt")
FOLDER = SCENARIOS / "contract_net"


def run(**options):
    return inffra.run("contract_net", **{"runs": 1, "seed": 0, "jobs": 1, **options})


@pytest.fixture
def module(monkeypatch):
    monkeypatch.syspath_prepend(SCENARIOS)
    return lambda name: import_module(f"contract_net.{name}")


def playthrough(folder, arm="inffra", **settings):
    result = run(arms=[arm], tasks=20, out=folder, **settings)
    (log,) = (folder / "transcripts").rglob("*.csv")
    return result, log, list(inffra.read_log(log).values())


def text(talks):
    return "".join(" ".join(steps) + "\n" for steps in talks)


def test_the_playthrough_is_unchanged_and_conforms(tmp_path):
    _, log, talks = playthrough(tmp_path)
    assert text(talks) == GOLDEN.read_text(encoding="utf-8")
    assert inffra.check_log(FOLDER / "manager.pl", log=log).violations == ()


@pytest.mark.parametrize("arm", ["inffra", "all_learn"])
def test_missing_bids_block_nothing_and_no_task_is_awarded_twice(tmp_path, module, arm):
    result, _, talks = playthrough(tmp_path, arm, contractors=3, missing=0.3)
    counts = [Counter(step.performative for step in steps) for steps in talks]
    assert max(each["accept-proposal"] for each in counts) == 1
    assert any(each["propose"] < each["cfp"] and each["accept-proposal"] for each in counts)
    for each in counts:
        assert each["accept-proposal"] + each["reject-proposal"] == each["propose"]
        assert each["inform-done"] + each["failure"] == each["accept-proposal"]
    assert result.metric(arm, "double_awards").mean == 0

    # The world's account of the profit is the one that the transcript gives.
    steps = [step for steps in talks for step in steps]
    prices = [int(step.content.args[1]) for step in steps if step.performative == "inform-done"]
    failures = sum(each["failure"] for each in counts)
    tenders = module("tenders")
    earned = sum(tenders.WORTH - price for price in prices) - tenders.DAMAGE * failures
    assert failures and result.metric(arm, "profit").mean == pytest.approx(earned / 20)


@pytest.mark.parametrize(("report", "chance"), [("'inform-done'", 1), ("failure", 0)])
def test_the_agent_values_what_the_world_counts(module, report, chance):
    with inffra.Agent("manager", FOLDER / "manager.pl") as manager:
        (answer,) = manager.query(f"utility(manager, {report}(c1,manager,job(haul,7)), Value)")
    assert int(answer["Value"]) == module("tenders").profit(7, chance)


def test_counting_beats_the_lowest_bid():
    result = run(arms=["lowest", "counts"], runs=20)
    lowest, counts = (result.metric(arm, "oracle_share") for arm in result.arms)
    assert lowest.high < counts.low and counts.high < 1
    assert list(result.figures()) == ["regret"]


def test_turncoats_turn_costs_change_and_bids_go_missing(module):
    tenders = module("tenders")
    tasks = tenders.schedule(contractors=5, turncoats=2, tasks=400, missing=0.1, seed=1)
    turned = [sum(t.reliability == tenders.TURNED_RELIABILITY for t in task) for task in tasks]
    assert (turned[99], turned[300]) == (0, 2)
    assert len({task[0].cost for task in tasks}) > 3
    assert 160 < sum(tender.missing for task in tasks for tender in task) < 240


def test_with_no_bids_nothing_is_awarded():
    result = run(arms=["lowest", "counts", "inffra"], tasks=20, contractors=2, missing=1)
    assert [result.metric(arm, "unawarded").mean for arm in result.arms] == [1, 1, 1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"turncoats": 6}, "at most contractors"), ({"bidders": "agents"}, "needs manager")],
)
def test_settings_that_disagree_are_refused(settings, message):
    with pytest.raises(InffraError, match=message):
        run(arms=["counts"], **settings)


if __name__ == "__main__":
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as scratch:
        GOLDEN.write_text(text(playthrough(Path(scratch))[2]), encoding="utf-8")
