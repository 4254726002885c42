"""Mining frames from logs."""

import random

import pytest

import inffra
from benchmarks.mining import DATA, PROTOCOLS, rejected, sample, score, score_negotiations, spoil
from inffra.errors import FileError, LimitError
from inffra.protocol import covering
from inffra.protocol.logs import write_log

BY_NAME = {protocol.stem: protocol for protocol in PROTOCOLS}


@pytest.fixture
def mine(tmp_path):
    def mine(conversations, **options):
        write_log(tmp_path / "log.csv", dict(enumerate(conversations)))
        mined = inffra.mine(tmp_path / "log.csv", tmp_path / "mined.pl", force=True, **options)
        assert not [p for p in inffra.check(tmp_path / "mined.pl") if p.severity == "error"]
        assert len(rejected(tmp_path / "mined.pl", conversations, tmp_path)) == len(mined.left_out)
        return mined

    return mine


def sales(count):
    return [[f"offer(a,b,{n})", f"accept(b,a,{n})"] for n in range(count)]


@pytest.mark.parametrize("name", BY_NAME)
def test_a_protocol_is_recovered(name, tmp_path):
    figures = score(BY_NAME[name], tmp_path, tries=300)
    assert figures["frames"] <= 10
    assert figures["fresh conform"] >= 0.99
    assert figures["wrong rejected"] >= 0.95


@pytest.mark.skipif(not DATA.is_dir(), reason="needs the CaSiNo logs")
def test_negotiations_between_people(tmp_path):
    figures = score_negotiations(tmp_path)
    assert figures["frames"] <= 12
    assert figures["fresh conform"] >= 0.99
    assert figures["wrong rejected"] >= 0.95


def test_one_slip_is_marked_and_hides_no_echo(mine):
    text = mine([*sales(200), ["offer(a,b,1)", "accept(b,a,2)"]]).text
    usual, rare = text.split("% 1 conversation (0.5%), rare")
    assert "accept(B,A,X)" in usual
    assert "accept(B,A,Y)" in rare


def test_a_threshold_leaves_out_just_the_slips(mine, tmp_path):
    protocol, rng = BY_NAME["english_auction"], random.Random(0)
    clean = sample(protocol, 300, 8, seed=0)
    slips = rejected(protocol, [spoil(steps, steps, rng) for steps in clean[:12]], tmp_path)
    assert not mine(clean + slips).left_out
    mined = mine(clean + slips, min_count=5)
    assert list(mined.left_out) == [str(300 + n) for n in range(len(slips))]
    assert len(mined.frames) == 5
    assert f"left out {len(slips)} conversations (a variant with fewer than 5" in mined.summary()


def test_a_variant_outside_the_sample_is_kept_and_counted(mine, monkeypatch):
    monkeypatch.setattr(covering, "_SAMPLE_STEPS", 40)
    mined = mine([*sales(500), ["offer(a,b,1)", "refuse(b,a,1)"]])
    assert sorted(mined.frames.values()) == [1, 500]


def test_conversations_that_no_frames_could_fit_are_reported(mine):
    crowd, restart = ["offer(a,b,1)", "accept(c,a,1)"], ["stop(a,b)", "offer(a,b,1)"]
    mined = mine([crowd, restart, ["offer(a,b,1)", "stop(b,a)"], *sales(5)])
    assert (list(mined.left_out), len(mined.frames)) == (["0", "1"], 1)
    with pytest.raises(FileError, match="nothing is left to mine"):
        mine([restart, ["offer(a,a,1)"]])


def test_odd_words_stay_text(mine):
    odd = ["'CFP'(a,b,'$VAR'(1))", "':-'(b,a,[])", "'007'(a,b,f())", "then(a,b)", "do(b,(a:-b))"]
    assert not mine([odd] * 6 + [odd[1:], odd[::-1]]).left_out


def test_no_file_is_replaced_unless_told_to(tmp_path):
    log, output = tmp_path / "log.csv", tmp_path / "mine.pl"
    write_log(log, dict(enumerate(sales(3))))
    output.write_text("precious")
    with pytest.raises(FileError, match="exists"):
        inffra.mine(log, output)
    with pytest.raises(FileError, match="the log itself"):
        inffra.mine(log, log, force=True)
    assert output.read_text() == "precious"
    assert inffra.mine(log, output, force=True).text == output.read_text()


def test_agents_converse_by_a_mined_file(mine, tmp_path):
    mine(sales(20))
    knowledge = tmp_path / "knowledge.pl"
    knowledge.write_text(
        "may_say(ann, offer, Price) :- member(Price, [3,7]).\n"
        "utility(ann, accept(_,ann,Price), Price).\n"
    )
    ann, bob = (inffra.Agent(name, tmp_path / "mined.pl", knowledge) for name in ("ann", "bob"))
    encounters = [inffra.converse(ann, bob).steps for _ in range(10)]
    assert ["offer(ann,bob,7)", "accept(bob,ann,7)"] in [list(steps) for steps in encounters]
    assert ann.open("bob", goal="9") == ["offer(ann,bob,9)"]


def test_no_frame_is_written_that_nothing_uses(mine, tmp_path):
    start, get = ["hello(a,b)", "login(b,a)"], ["get(b,a)", "ok(a,b)"]
    end = ["quit(b,a)", "bye(a,b)"]
    short = [*start, "ok(a,b)", *end]
    assert all(mine([start, [*start, "ok(a,b)", *get, *get, *end], short]).frames.values())
    assert rejected(tmp_path / "mined.pl", [[*short, "ok(a,b)", *end]], tmp_path)


def test_a_repeated_log_gives_the_frames_of_one_copy(mine, favours):
    log = list(inffra.read_log(favours.with_name("haggling.csv")).values())
    once = mine(log).frames
    assert mine(log * 100).frames == {name: 100 * count for name, count in once.items()}
    assert len(mine(log * 30 + log[:7]).frames) == len(once)


def chatter(rng, count):
    """Each act has its likely and its unlikely replies, so most conversations have a rare one."""
    acts = [f"act{n}" for n in range(10)]
    odds = {act: [rng.random() ** 3 for _ in acts] for act in acts}
    for _ in range(count):
        said = acts[:1]
        for _ in range(rng.randint(4, 12)):
            said += rng.choices(acts, odds[said[-1]])
        yield [f"{act}({'b,a' if n % 2 else 'a,b'})" for n, act in enumerate(said)]


def test_a_threshold_keeps_the_common_transitions(mine):
    mined = mine(list(chatter(random.Random(0), 180)), min_count=5)
    assert len(mined.frames) > 30
    assert min(mined.frames.values()) >= 5


def test_frames_that_fit_only_their_own_examples_are_an_error(mine, monkeypatch):
    monkeypatch.setattr(covering, "_INFERENCES", 300_000)
    with pytest.raises(LimitError, match="too varied to mine"):
        mine([[f"a{n}(a,b)", f"b{n}(b,a)", f"c{n % 7}(a,b)"] for n in range(300)])


def test_a_good_result_says_how_good(mine):
    mined = mine(sales(100))
    assert mined.quality.held_out == (20, 20)
    assert mined.quality.spoiled["a repeated value changed"] == (0, 100)
    assert mined.quality.doubts == []


def test_a_result_that_will_not_fit_new_conversations_says_so(mine):
    mined = mine([[f"ask{n}(a,b)", f"tell{n}(b,a)"] for n in range(30)])
    assert mined.quality.held_out == (0, 6)
    assert "poor result: many new conversations will not fit" in mined.summary()


def test_a_result_that_misses_a_repeated_value_says_so(mine):
    def calls(rng):
        ids = rng.sample(range(10_000), 3)
        return [*(f"call(c,s,{n})" for n in ids), *(f"result(s,c,{n})" for n in rng.sample(ids, 3))]

    rng = random.Random(0)
    log = [calls(rng) + (calls(rng) if n % 2 else []) for n in range(100)]
    assert "poor result: the frames miss that some values must repeat" in mine(log).summary()
