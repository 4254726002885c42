"""Logs as services write them: other names for the columns, and JSON for content."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inffra
from inffra.errors import FileError, MessageError, SettingError
from inffra.protocol.logs import log_line, read_log, write_log
from inffra.reasoner import Step

HEADER = "conversation,sender,receiver,performative,content\n"
ASK = {"sender": "a", "receiver": "b", "performative": "ask", "content": {"id": "Q-1", "n": 2.5}}
TELL = {"sender": "b", "receiver": "a", "performative": "tell", "content": [True, None]}
TALK = {"1.10": [Step.from_json(ASK), Step.from_json(TELL)]}
NESTED = (
    '{"at":2,"trace":{"id":1.10},"from":"b","To":["a"],"msg":{"type":"tell","body":[true,null]}}\n'
    '{"at":1,"trace.id":"1.10","from":"a","to":["b"],'
    '"msg":{"type":"ask","body":{"n":2.50,"id":"Q-1"}}}\n'
)
COLUMNS = {
    "conversation": "trace.id",
    "sender": "From",
    "receiver": "to.0",
    "performative": "msg.type",
    "content": "msg.body",
    "time": "at",
}


@pytest.fixture
def read(tmp_path):
    def read(text, **options):
        (tmp_path / "log").write_text(text)
        return read_log(tmp_path / "log", **options)

    return read


def table(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def line(**row):
    return json.dumps({"conversation": "c"} | ASK | row) + "\n"


def test_columns_may_have_other_names_and_be_nested(read):
    assert read(NESTED, columns=COLUMNS) == TALK


def test_a_path_leads_into_json_in_a_csv_cell(read):
    header = ["at", "Trace.ID", "from", "to", "msg"]
    ask, tell = ({"type": row["performative"], "body": row["content"]} for row in (ASK, TELL))
    text = table(
        ["Our log"],
        header,
        [2, "1.10", "b", '["a"]', json.dumps(tell)],
        header,
        [1, "1.10", "a", '["b"]', json.dumps(ask)],
    )
    assert read(text, columns=COLUMNS) == TALK


def test_a_time_column_can_be_turned_off(read):
    assert read(line(time="noon"), columns={"time": ""}) == {"c": [Step.from_json(ASK)]}


@pytest.mark.parametrize(
    ("cell", "content", "term"),
    [
        ("f(3.0)", "prolog", "f(3.0)"),
        ("f(3.0)", "text", "'f(3.0)'"),
        ("Hello, X", "text", "'Hello, X'"),
        ('{"n": [3.0, "X"]}', "json", "json{n:[3,'X']}"),
        ('"X"', "json", "'X'"),
        ("false", "json", "@(false)"),
        ("null", "json", None),
        ("", "json", None),
    ],
)
def test_content_says_how_to_read_a_string(read, cell, content, term):
    for text in HEADER + table(["c", "a", "b", "ask", cell]), line(content=cell):
        assert read(text, content=content)["c"][0].content == term


def test_json_that_is_read_as_prolog_brings_one_warning(read, caplog):
    assert read(line(content='{"a": 1}') * 2)["c"][0].content == '{"a":1}'
    (warning,) = caplog.messages
    assert "--content json" in warning


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (line(content="Hello there"), {}, "row 1: .*--content text"),
        (line(content='{"a":-1,"b":"\\/"}'), {}, "row 1: .*--content json"),
        (line(content="f(1)"), {"content": "json"}, "row 1: .*not JSON.*--content prolog"),
        (line(content={"n": float("nan")}), {}, "row 1: .*'n' is nan"),
        (line(content={"n": "x" * 70_000}), {}, "row 1: .*larger than"),
        (line(sender={"name": "a"}), {}, "row 1: .*--column sender=sender.KEY"),
        (NESTED, {}, "--column"),
        (f"[\n{line()}]", {}, "JSON array. Write one object a line"),
        (NESTED, {"columns": COLUMNS | {"content": "msg.bdy"}}, "no row has msg.bdy"),
        (HEADER.replace("sender", "from"), {}, "no sender.*--column sender=OTHER"),
        (HEADER, {"columns": {"reward": "gain"}}, "the header has no gain"),
        (line() + line()[:-2], {}, "row 2: this line is cut short"),
        (line() + line()[:30], {}, "row 2: this line is cut short"),
        (line() + line()[:30] + "\n" + line(), {}, "row 2: this line is cut short"),
    ],
    ids=lambda value: str(value)[-24:],
)
def test_an_error_says_what_would_read_the_file(read, text, options, message):
    with pytest.raises(FileError, match=message):
        read(text, **options)


@pytest.mark.parametrize(
    "options", [{"content": "xml"}, {"columns": {"from": "sender"}}, {"columns": {"sender": ""}}]
)
def test_a_wrong_option_is_refused(read, options):
    with pytest.raises(SettingError, match="--co"):
        read(line(), **options)


TEXT = st.text("aZ0 ,;'\"\\\r\n\t=@{é\u2028😀", max_size=4)
SCALARS = st.booleans() | st.integers() | st.floats(allow_nan=False, allow_infinity=False)
VALUES = st.recursive(
    SCALARS | st.none() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=8,
)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(SCALARS | st.lists(VALUES, max_size=3) | st.dictionaries(TEXT, VALUES, max_size=3))
def test_json_content_comes_back_equal(tmp_path_factory, content):
    folder, row = tmp_path_factory.getbasetemp(), ASK | {"content": content}
    step = Step.from_json(row)
    write_log(folder / "data.csv", {"c": [step]})
    write_log(folder / "data.jsonl", {"c": [row]})
    (folder / "data.log").write_text(log_line("c", step, 0.5))
    for name in "data.csv", "data.jsonl", "data.log":
        (back,) = read_log(folder / name)["c"]
        assert (back, back.to_json()) == (step, row)
    assert json.loads((folder / "data.jsonl").read_bytes())["content"] == content


def test_appended_lines_are_read_in_the_order_of_their_times(read):
    steps = [Step("ask(' a',é,f(3.0))"), Step("do(é,x)"), Step("bye(é,' a')")]
    lines = [log_line("=c", steps[n], 1.8e9 + n / 1000) for n in (0, 2, 1)]
    assert all(each.isascii() and each.count("\n") == 1 for each in lines)
    assert read("".join(lines)) == {"=c": steps}


def test_a_dict_of_steps_is_a_log(tmp_path):
    def talk(n):
        tell = TELL | {"content": {"re": n}}
        return [Step(f"hi(a,b,{n})"), f"ask(a,b,{n})", tell]

    inffra.mine({n: talk(n) for n in range(20)}, tmp_path / "mined.pl")
    log = {"good": talk(50), 7: [*talk(50)[:2], talk(51)[2]]}
    (violation,) = inffra.check_log(tmp_path / "mined.pl", log=log).violations
    assert (violation.conversation, violation.step) == ("7", 3)
    with pytest.raises(MessageError, match="conversation 'c', step 2: the sender is empty"):
        inffra.mine({"c": ["hi(a,b)", {"performative": "hi"}]})
    with pytest.raises(MessageError, match="list of steps"):
        inffra.mine({"c": "hi(a,b)"})
    with pytest.raises(FileError, match="no steps"):
        inffra.mine({"c": []})


def test_a_violation_gives_the_reason_for_a_broken_guard(prolog):
    frames = prolog("frame(small, [{N =< 2}, ask(A,B,json{n:N})]).")
    report = inffra.check_log(frames, log={"c": [ASK]})
    (violation,) = report.to_json()["violations"]
    assert "2.5" in violation["reason"]
    assert violation["reason"] in str(report)
