"""Reading and writing logs."""

import csv
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inffra.errors import FileError
from inffra.protocol.logs import read_log, write_log
from inffra.reasoner import Step, atom

HEADER = "conversation,sender,receiver,performative,content\n"
CLEAN = HEADER + ('1,Zoë Smith,007,CFP,"job(a, 1)"\n2,ann,bob,hello,\n1,007,,do,"job(a, 1)"\n')
STEPS = {
    "1": [Step("'CFP'('Zoë Smith','007',job(a,1))"), Step("do('007',job(a,1))")],
    "2": [Step("hello(ann,bob)")],
}


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "log.csv").write_bytes(text.encode())
        return read_log(tmp_path / "log.csv")

    return read


def separated(separator):
    return re.sub(r",(?! )", separator, CLEAN)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        separated(";"),
        separated("\t"),
        separated(", "),
        "sep=;\nOur conversations, May\n\n" + separated(";"),
        CLEAN.replace("\n", "\n,,,,\n\n"),
        CLEAN.replace("hello,", "hello") + HEADER,
        "Time,Content,Performative, Receiver ,SENDER,conversation\n"
        '9,"job(a,1)",CFP,007,Zoë Smith,1\n'
        '9,"job(a,1).",do,,007,1\n9,,hello,bob,ann,2',
        '{"conversation":1,"sender":"Zoë Smith","receiver":"007","performative":"CFP",'
        '"content":"job(a,1)"}\n\n'
        '{"conversation":1,"sender":"007","receiver":null,"performative":"do","content":"job(a,1)"}\n'
        '{"Conversation":"2","sender":"ann","receiver":"bob","performative":"hello","at":[9]}\n',
    ],
)
def test_files_as_people_save_them_read_alike(read, text):
    assert read(text) == STEPS


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,ann,bob,say,job(", "content: cannot read"),
        ("1,ann,bob,say,Lunch", "holds a variable"),
        ("1,ann,bob,say,a. halt", "more text follows"),
        ("1,ann,bob,say,job(a,1)", "it has 6 cells"),
        ('1,ann,bob,say,"job', "double quotes"),
        (",ann,bob,say,x", "the conversation is empty"),
        ("1,,bob,say,x", "the sender is empty"),
        ("1,ann,,say,x", "the receiver is empty"),
        ("1,ann,,,x", "the performative is empty"),
        ("1,ann,bob,do,x", "no receiver"),
        ("1,ann,bob,say," + "f(" * 200 + "x" + ")" * 200, "nested"),
        ("1,ann,bob,say," + "x" * 70_000, "larger than"),
    ],
    ids=lambda text: text[:24],
)
def test_a_bad_row_is_named_with_its_cause(read, row, cause):
    with pytest.raises(FileError, match=f"log.csv: row 6: .*{cause}"):
        read(f"{CLEAN}\n{row}\n")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no header"),
        ("title\nconversation,from,receiver,performative,content\n", "row 2: .* no sender"),
        (HEADER.strip() + ",Sender\n", "two columns named sender"),
        ('{"sender": "a"', "row 1: .*one JSON object a line"),
        ('{"conversation": 1, "sender": ["a"]}', "row 1: the sender must be a string"),
    ],
)
def test_a_file_that_is_no_log_says_why(read, text, message):
    with pytest.raises(FileError, match=message):
        read(text)


def test_content_is_never_called(read, tmp_path):
    goal = f"open({atom(str(tmp_path / 'made'))},write,s)"
    assert read(f'{HEADER}1,ann,bob,say,":- {goal}"\n')["1"][0].content.name == ":-"
    assert not (tmp_path / "made").exists()


NAMES = st.text("=+-@'\"\\\t\r\n ,;aé0", max_size=4)
CONTENTS = st.sampled_from(["", ",-3", ",-a", ",(=)", ",+(1)", ",@", ',"a,\\n"', ",'=A1'"])


@settings(derandomize=True, max_examples=60, deadline=None)
@given(NAMES, NAMES, NAMES, NAMES, CONTENTS, st.sampled_from(["log.csv", "log.jsonl"]))
def test_what_is_written_reads_back_and_holds_no_formula(
    tmp_path_factory, name, sender, receiver, performative, content, file
):
    path = tmp_path_factory.getbasetemp() / file
    steps = [
        Step(f"{atom(performative)}({atom(sender)},{atom(receiver)}{content})"),
        Step(f"do({atom(sender)},-1)"),
    ]
    write_log(path, {name: steps})
    assert read_log(path) == {name: steps}
    if path.suffix == ".csv":
        rows = csv.reader(path.read_text("utf-8").splitlines())
        assert not [cell for row in rows for cell in row if re.match(r"[-=+@\s]", cell)]


TALK = {"1": [Step("ask(a,b,1)"), Step("tell(b,a,2)"), Step("bye(a,b,3)")]}
ROWS = ["1,a,b,ask,1", "1,b,a,tell,2", "1,a,b,bye,3"]


@pytest.mark.parametrize(
    "second",
    [
        "\ufeff" + HEADER + "1,a,b,bye,3\n",
        "Conversation,receiver,sender,performative,content\n1,b,a,bye,3\n",
        "content,note,performative,receiver,sender,conversation\n3,,bye,b,a,1\n",
    ],
)
def test_a_second_header_holds_for_the_rows_below_it(read, second):
    assert read(HEADER + "\n".join(ROWS[:2]) + "\n" + second) == TALK


@pytest.mark.parametrize(
    "times",
    [
        ["9", "10", "10.5"],
        ["2027-01-01T09:59:59", "2027-01-01 10:00:00", "2027-01-01T10:00:00.5"],
        ["2027-01-01T12:00:00+03:00", "2027-01-01T10:00:00Z", "2027-01-01T06:00:00-05:00"],
        ["2027-01-01 9:00", "2027-01-01 9:00", "2027-01-01 10:00"],
    ],
)
@pytest.mark.parametrize("order", [1, -1], ids=["oldest first", "newest first"])
def test_a_time_column_orders_the_steps(read, times, order):
    rows = [f"{time},{row}\n" for time, row in zip(times, ROWS, strict=True)]
    assert read("Timestamp," + HEADER + "".join(rows[::order])) == TALK


JSON_ROW = '{"conversation":1,"sender":"a","receiver":"b","performative":"ask"%s}\n'


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (JSON_ROW % ',"message":"f(1)"', "row 1: it has no content, but it has 'message'"),
        (JSON_ROW % ',"content":"1"' + JSON_ROW % ',"body":"2"', "row 2: .* it has 'body'"),
        (separated(";").replace('"job(a, 1)"', "12,05"), "row 2: .*decimal comma"),
        (HEADER + '1,a,b,ask,"1,234.50"', "row 2: .*between thousands"),
        (HEADER + ROWS[0] + "\n" + HEADER.replace(",", ";"), "row 3: .*another separator"),
        (HEADER + ROWS[0] + "\nconversation,sender,receiver,performative", "row 3: .*no content"),
        ("time," + HEADER + "01/02/2027," + ROWS[0], "row 2: cannot read the time"),
        ("time," + HEADER + f"1,{ROWS[0]}\n2027-01-01,{ROWS[1]}", "row 3: .*earlier rows have"),
        (HEADER + "1,a,b,[|],x", "row 2: .*cannot be a performative"),
        ("time," + HEADER + f"23:59,{ROWS[0]}\n0:01,{ROWS[1]}", "row 3: .*past midnight"),
        (HEADER, "has no rows"),
    ],
)
def test_what_could_be_misread_is_named(read, text, cause):
    with pytest.raises(FileError, match=cause):
        read(text)


def test_a_json_row_may_leave_out_content_that_it_does_not_have(read):
    text = JSON_ROW % ',"content":"1","id":1' + JSON_ROW % ',"id":2'
    assert read(text) == {"1": ["ask(a,b,1)", "ask(a,b)"]}
