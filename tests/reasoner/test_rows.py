"""Steps and terms as JSON."""

import pytest

from inffra import Step, Term
from inffra.errors import LimitError, MessageError

ROW = {"sender": "a", "receiver": "b", "performative": "say"}


@pytest.mark.parametrize(
    ("content", "text"),
    [
        ("give(bike,'Ann')", "give(bike, 'Ann')"),
        ("'Ann'", "'Ann'"),
        ("@(null)", "@(null)"),
        (True, "@(true)"),
        (-2.5, "-2.5"),
        ([], "[]"),
        ({}, "json{}"),
        (["true", "[]", "X", "\0", "-", None], r"[true, '[]', 'X', '\0\', -, @(null)]"),
        ({"z": 3.0, "1": -0.0, "": 1e22}, "json{z:3.0, '1':0, '':10000000000000000000000}"),
        ({"A b": "x", "[]": 10**30, "n": 5e-324}, f"""json{{n:5e-324,'A b':"x",'[]':{10**30}}}"""),
    ],
)
def test_a_row_is_the_step_of_its_prolog_text_and_comes_back_equal(content, text):
    row = ROW | {"content": content}
    step = Step.from_json(row | {"conversation": 1})
    assert step == Step(f"say(a,b,{text})") and step.to_json() == row


def test_rows_without_content_or_receiver():
    assert Step.from_json(ROW) == Step.from_json(ROW | {"content": None}) == "say(a,b)"
    action = {"sender": "a", "performative": "do", "content": "go"}
    assert Step.from_json(action) == Step.from_json(action | {"receiver": ""}) == "do(a,go)"
    assert Step("do(a,go)").to_json() == action | {"receiver": None}


def test_a_term_is_pure_data():
    assert Term.from_json("f(X)") == "'f(X)'" and Term.from_json("f(X)").to_json() == "f(X)"
    assert Term.from_json(None).to_json() is None
    assert Term.read("json{a:f(x)}").to_json() == "json{a:f(x)}"


def test_an_opening_keeps_the_further_keys_of_its_goal():
    opening, goal = Step("say(a,b,json{t:json{p:1}})"), Term.from_json({"n": 1, "t": {"d": 2}})
    assert opening.with_fields(goal) == "say(a,b,json{n:1,t:json{d:2,p:1}})"


def nested(depth):
    return [nested(depth - 1)] if depth else 1


@pytest.mark.parametrize(
    ("change", "error", "message"),
    [
        ({"content": {"a": [float("nan")]}}, MessageError, "'a.0' is nan"),
        ({"content": float("-inf")}, MessageError, "is -inf"),
        ({"content": ["\ud800"]}, MessageError, "not valid Unicode"),
        ({"content": ["\U000d8000"]}, MessageError, "unassigned"),
        ({"content": {1: 2}}, MessageError, "key of the type int"),
        ({"content": {"a": {1}}}, MessageError, "of the type set"),
        ({"content": "a), b(c"}, MessageError, "cannot read"),
        ({"content": "X"}, MessageError, "holds a variable"),
        ({"sender": 1}, MessageError, '"sender"'),
        ({"receiver": None}, MessageError, '"receiver"'),
        ({"performative": "do", "content": "go"}, MessageError, "no receiver"),
        ({"content": nested(100)}, LimitError, "more than 100 deep"),
        ({"content": str(nested(100))}, LimitError, "more than 100 deep"),
        ({"content": [[0] * 10**4] * 10**4}, LimitError, "larger than"),
        ({"content": {"a": "x" * 70_000}}, LimitError, "larger than"),
        ({"content": [10**5000]}, LimitError, "digits"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_row_is_refused(change, error, message):
    with pytest.raises(error, match=message):
        Step.from_json(ROW | change)


def test_the_limits_are_those_of_text():
    step = Step.from_json(ROW | {"content": nested(99)})
    assert Step(str(step)) == step
    with pytest.raises(LimitError):
        Step(step, max_depth=50)
