from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

import inffra
from inffra import InffraError
from inffra.files import SCENARIOS

GOLDEN = Path(__file__).with_name("market_playthrough.txt")


def run(**options):
    return inffra.run("market", **{"runs": 1, "seed": 0, "jobs": 1, **options})


@cache
def experiment():
    return run(encounters=3000, sellers=10)


@pytest.fixture
def sellers(monkeypatch):
    monkeypatch.syspath_prepend(SCENARIOS)
    return import_module("market.sellers")


def playthrough(folder):
    run(arms=["inffra"], encounters=40, sellers=5, out=folder)
    (log,) = (folder / "transcripts").rglob("*.csv")
    return log, "".join(" ".join(steps) + "\n" for steps in inffra.read_log(log).values())


def test_the_playthrough_is_unchanged_and_conforms(tmp_path):
    log, text = playthrough(tmp_path)
    assert text == GOLDEN.read_text(encoding="utf-8")
    assert inffra.check_log(SCENARIOS / "market" / "frames.pl", log=log).violations == ()


def test_learning_whom_to_trust_pays():
    share = {arm: experiment().metric(arm, "oracle_share").mean for arm in experiment().arms}
    assert share["inffra"] > 0.9 and share["bandit"] > 0.9
    assert share["paper"] < 0.7 and share["fixed"] < 0.7


def test_the_buyer_sees_through_cheats_and_notices_turncoats():
    def belief(kind):
        return experiment().curve("inffra", f"{kind}_pay_first").mean

    assert belief("wary")[-1] > 0.9 and belief("cheat")[-1] < 0.5
    assert belief("turncoat")[19] > 0.9 and belief("turncoat")[-1] < 0.5
    assert list(experiment().figures()) == ["beliefs", "rewards"]


@pytest.mark.parametrize(
    ("kind", "minimum", "offer"),
    [
        ("honest", 8, ("pay_first", 8)),
        ("wary", 5, ("pay_first", 5)),
        ("flaky", 4, ("escrow", 4)),
        ("flaky", 8, None),
        ("cheat", 4, None),
    ],
)
def test_the_oracle_makes_the_best_offer(sellers, kind, minimum, offer):
    meeting = sellers.Meeting(sellers.Seller("s", kind, minimum), kind, refuses=False, luck=0.5)
    assert meeting.informed_offer() == offer


def test_a_newcomer_comes_every_turnover(sellers):
    meetings = sellers.schedule(sellers=5, encounters=2000, turnover=500, noise=0, seed=1)
    assert len({meeting.seller for meeting in meetings}) == 5 + 3


def test_a_setting_out_of_range_is_refused():
    with pytest.raises(InffraError, match="noise = 1.5"):
        run(noise=1.5)


if __name__ == "__main__":
    from tempfile import TemporaryDirectory

    with TemporaryDirectory() as scratch:
        GOLDEN.write_text(playthrough(Path(scratch))[1], encoding="utf-8")
