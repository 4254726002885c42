"""What a released version has stored opens, whole, in this one."""

from pathlib import Path

import pytest

from agent.parties import Agent, values
from inffra import converse

FOLDER = Path(__file__).with_name("memories")
FRAMES, FORMAT_1 = FOLDER / "frames.pl", FOLDER / "format1.pl"


@pytest.fixture
def ann():
    with pytest.warns(UserWarning, match="frame chat has changed or gone"):
        return Agent("ann", FRAMES, memory=FORMAT_1, filter="faf", message_cost=0.1)


def test_format_1_keeps_every_fact(ann, tmp_path):
    ann.save(tmp_path / "again.pl")
    lines = [path.read_text("utf-8").splitlines() for path in (FORMAT_1, tmp_path / "again.pl")]
    assert sorted(lines[0]) == sorted(lines[1])


def test_format_1_is_put_to_use(ann):
    assert values(ann, "stock(X)") == ["27"]
    assert values(ann, "frame_counts(take, X)") == ["[8,8]"]
    assert ann.consider("Zoë O'Neil").frames != Agent("ann", FRAMES).consider("Zoë O'Neil").frames
    assert converse(ann, Agent("Zoë O'Neil", FRAMES)).steps[-1].performative == "do"
