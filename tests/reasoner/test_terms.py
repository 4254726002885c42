"""Terms and steps cross the bridge unchanged, and bad ones are refused."""

import copy
import pickle

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inffra import Step, Term
from inffra.errors import LimitError, MessageError
from inffra.reasoner import Program, atom, string

quick = settings(derandomize=True, deadline=None, database=None, max_examples=150)

ODD = ["Zoë O'Neil", "<b>", "1", "X", "_", "[]", "{}", "", " ", ",", "|", "a.b", "end_of_file"]
ODD += ["-", "+", "\\", ":-", "mod", "dynamic", "$VAR", "%", "/*", "\n", "\0", "~w", "😀", "."]
texts = st.sampled_from(ODD) | st.text(st.characters(exclude_categories=["Cs", "Cn"]), max_size=8)
floats = st.floats(allow_nan=False, allow_infinity=False).map("{:.17e}".format)
leaves = texts.map(atom) | texts.map(string) | st.integers().map(str) | floats


def compound(name, arguments):
    return f"{atom(name)}({', '.join(arguments)})"


terms = st.recursive(
    leaves,
    lambda inner: (
        st.builds(compound, texts, st.lists(inner, min_size=1, max_size=3))
        | st.lists(inner, max_size=3).map(lambda members: f"[{', '.join(members)}]")
    ),
    max_leaves=6,
)


@quick
@given(terms)
def test_a_term_reads_back_as_itself(text):
    term = Term.read(text)
    assert Term.read(term) == term
    assert Term.read(f"f({term},{term})").args == (term, term)


def test_what_we_write_is_the_term_that_prolog_read(favours):
    program = Program(favours)

    @quick
    @given(terms)
    def same(text):
        assert program.query(f"f({text}) == f({Term.read(text)})") == [{}]

    same()


@quick
@given(texts)
def test_text_stays_text(text):
    assert Term.read(atom(text)).name == text
    assert Term.read(string(text)).name == text


@quick
@given(texts.filter(bool), texts.filter(bool), terms)
def test_a_step_keeps_its_parts(sender, receiver, content):
    step = Step(compound("tell", [atom(sender), atom(receiver), content]))
    assert (step.performative, step.sender, step.receiver) == ("tell", sender, receiver)
    assert step.content == Term.read(content)
    assert Step(str(step)) == step


def test_quoting_and_big_integers_survive():
    assert len({Term.read(text) for text in ["1", "'1'", '"1"', "1.0"]}) == 4
    assert int(Term.read(str(7**200))) == 7**200
    assert float(Term.read("-0.1")) == -0.1


def test_the_three_shapes_of_a_step():
    message, bare, action = map(Step, ["'accept-proposal'(a, b, f( x ))", "bye(a,b).", "do(a,go)"])
    assert (message.performative, str(message)) == (
        "accept-proposal",
        "'accept-proposal'(a,b,f(x))",
    )
    assert (bare.receiver, bare.content) == ("b", None)
    assert (action.sender, action.receiver, action.content) == ("a", None, "go")


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda step: pickle.loads(pickle.dumps(step))])
def test_a_step_can_be_copied(clone):
    step = clone(Step("ask('Zoë',bob,give(bike,ann))"))
    assert (step.sender, step.receiver, step.content.args) == ("Zoë", "bob", ("bike", "ann"))


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "no term"),
        ("% only a comment", "no term"),
        ("ask(ann,bob", "cannot read"),
        ("ask(ann,bob). halt.", "more text"),
        ("ask(ann,bob,X)", "variable"),
        ("ask(ann,bob,f(_))", "variable"),
        ("ask(ann)", "not a step"),
        ("ask(ann,bob,x,y)", "not a step"),
        ("ask(f(x),bob)", "not a step"),
        ("ask(ann,bob,{|string(X)||x|})", "cannot read"),
        ("ask(ann,bob,'\ud800')", "Unicode"),
        (b"ask(ann,bob)", "bytes"),
        (None, "NoneType"),
    ],
    ids=ascii,
)
def test_a_bad_step_names_its_cause(text, cause):
    with pytest.raises(MessageError, match=cause):
        Step(text)


def nested(depth):
    return "f(" * depth + "x" + ")" * depth


def test_the_limit_on_depth_is_exact():
    assert Term.read(nested(100)) == nested(100)
    with pytest.raises(LimitError, match="100"):
        Term.read(nested(101))


@pytest.mark.parametrize(
    "text",
    [nested(20_000), "[" * 30_000 + "]" * 30_000, "1" + "+1" * 30_000, "- " * 30_000 + "a"],
    ids=["compounds", "lists", "sums", "prefixes"],
)
def test_great_depth_is_an_error_and_not_a_crash(text):
    with pytest.raises(LimitError):
        Term.read(text)


def test_a_long_list_is_not_deep():
    assert len(Term.read(str(list(range(5000)))).args) == 5000


def test_the_limit_on_size_counts_bytes():
    assert len(Term.read("a" * 65_536)) == 65_536
    for text in "a" * 65_537, "é" * 32_769:
        with pytest.raises(LimitError, match="65,536"):
            Term.read(text)
