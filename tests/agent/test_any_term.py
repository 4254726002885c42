"""Any ground term that is accepted survives every path, and no text breaks a reader."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import inffra
from agent.parties import Agent, earnings
from inffra import InffraError, Step, Term
from inffra.protocol.logs import write_log
from reasoner.test_terms import terms as plain_terms

quick = settings(derandomize=True, deadline=None, database=None, max_examples=120)

OPERATORS = ["/", "-", "+", "*", ":", "=", ";", "->", ":-", ",", "|", "^", "mod", "=.."]
ODD = ["2027/1/5", "- 1", "-(-(1))", "1r3", "1.0Inf", "1.5NaN", "0'a", "`ab`", "f()", "{}", "'[]'"]
ODD += ["'$VAR'(1)", "'$VAR'('X')", "'$self'", "'$peer'", "'$text'", "ann", "bob", "pi", "e", "[a]"]
ODD += ["-0.0", "1.0e300", str(2**200), "end_of_memory", "(/)", "(dynamic)", "'[|]'(a)", "\\+ a"]
terms = st.recursive(
    plain_terms | st.sampled_from(ODD),
    lambda inner: st.one_of(
        st.builds(
            "(({}){}({}))".format, inner, st.sampled_from(OPERATORS).map(" {} ".format), inner
        ),
        st.builds("{{{}}}".format, inner),
        st.builds("t{{a: ({}), 1: ({})}}".format, inner, inner),
        st.builds("[({})|({})]".format, inner, inner),
        st.builds("-(({}))".format, inner),
    ),
    max_leaves=4,
)
NOTES = """
:- dynamic noted/2.
frame(note,  [tell(A,B,X), ok(B,A), do(A,post(X)), then(posted(A,B,X))]).
frame(again, posted(A,B,X), [recall(B,A,X), reply(A,B,_)]).
frame(read,  [ask(A,B), private(noted(_,X)), inform(B,A,X)]).
action(A, post(X), [], [+noted(A,X)]).
utility(_, do(_,post(_)), 1).
"""


@pytest.mark.parametrize("model", ["learned", "paper"])
def test_a_term_survives_a_conversation_a_memory_and_a_log(prolog, tmp_path, model):
    path, memory = prolog(NOTES), tmp_path / "bob.pl"

    @quick
    @given(terms)
    def survives(text):
        term = Term.read(text)
        assert Term.read(term) == term
        with Agent("bob", path, peer_model=model) as bob:
            assert bob.hear(f"tell(ann,bob,{term})") == ["ok(bob,ann)"]
            (reply,) = bob.hear(f"do(ann,post({term}))")
            if reply.performative == "stop":  # It holds arithmetic, which is not stored.
                return
            assert reply.content == term
            str(bob.explain())
            assert bob.hear(f"reply(ann,bob,{term})") == []
            bob.hear(f"tell(ann,bob,{term})")
            bob.save(memory)
        with Agent("bob", path, memory=memory, peer_model=model) as bob:
            assert bob.query("noted(ann,X)") == [{"X": term}]
            assert bob.hear("ask(cy,bob)")[0].content == term
        for name in "log.csv", "log.jsonl":
            steps = {"1": [Step("ask(ann,bob)"), Step(f"inform(bob,ann,{term})")]}
            write_log(tmp_path / name, steps)
            assert inffra.read_log(tmp_path / name) == steps
        assert inffra.check_log(path, log=tmp_path / "log.csv").conforming == 1
        assert inffra.mine(tmp_path / "log.csv").left_out == {}

    survives()


SCRAPS = [
    *"()[]{}|,.;:'\"`\\%-+/_ \n\t\0",
    "0'",
    "/*",
    "X",
    "a",
    "1",
    "1e",
    "é",
    "\ufeff",
    "{|",
    "||",
]
scraps = st.lists(st.sampled_from(SCRAPS), max_size=6).map("".join)


def spoiled(text):
    """`text`, with scraps in place of up to three stretches."""

    def spoil(edits):
        result = text
        for start, length, scrap in edits:
            result = result[:start] + scrap + result[start + length :]
        return result

    edit = st.tuples(st.integers(0, len(text)), st.integers(0, 12), scraps)
    return st.lists(edit, min_size=1, max_size=3).map(spoil)


@settings(quick, max_examples=1500)
@given(spoiled("tell(ann,bob,f([1.5,'a b'],\"s\",t{k:2027/1/5}))") | scraps)
def test_the_term_reader_gives_a_step_or_an_error(text):
    with contextlib.suppress(InffraError):
        step = Step(text)
        assert Step(str(step)) == step


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_memory_reader_gives_a_working_agent_or_an_error(favours, tmp_path):
    ann, bob, file = Agent("ann", favours), Agent("bob", favours), tmp_path / "bob.pl"
    earnings(ann, bob, 3)
    bob.save(file)

    @settings(quick, max_examples=300)
    @given(spoiled(file.read_text(encoding="utf-8")))
    def reads(text):
        file.write_text(text, encoding="utf-8")
        with contextlib.suppress(InffraError), Agent("bob", favours, memory=file) as again:
            again.hear("request(ann,bob,give(tent,ann))")

    reads()


CSV = 'time,conversation,sender,receiver,performative,content\n1,c,a,b,ask,"f(1,2)"\n2,c,b,,do,x\n'
JSONL = '{"conversation":1,"sender":"a","receiver":"b","performative":"ask","content":"f(1)"}\n' * 2


def test_the_log_reader_gives_steps_or_an_error(tmp_path):
    @settings(quick, max_examples=800)
    @given(spoiled(CSV) | spoiled(JSONL))
    def reads(text):
        (tmp_path / "log").write_bytes(text.encode())
        with contextlib.suppress(InffraError):
            assert inffra.read_log(tmp_path / "log")

    reads()
