"""Users' files load whole or not at all, each into a module of its own."""

import pytest

from inffra.errors import FileError, InffraError, LimitError, PrologError
from inffra.reasoner import Program

GREET = "frame(greet, [hello(A,B), hello(B,A)])."


def values(program, goal):
    return [answer["X"] for answer in program.query(goal)]


def test_the_worked_example_loads_without_a_word(favours, capfd):
    assert Program(favours).problems == []
    assert capfd.readouterr() == ("", "")


def test_a_variable_marked_as_unused_gets_no_warning(prolog):
    assert Program(prolog("frame(refuse, [ask(A,B,_What), no(B,A)]).")).problems == []


@pytest.mark.parametrize(
    "mistake, cause",
    [
        ("likes(ann tea).", "missing comma"),
        ("likes(ann, 'tea).", "quote"),
        (":- halt.", "halt"),
        (":- halt(0).", "halt"),
        (":- initialization(halt).", "halt"),
        (":- fail.", "failed"),
        (":- throw(oops).", "oops"),
        (":- no_such_goal.", "no_such_goal/0"),
        (":- use_module(library(no_such_library)).", "no_such_library"),
        ("atom_length(a, b).", "atom_length/2"),
        ("frame(bad, [hello]).", "not a step"),
        ("frame(bad, [then(x), hello(a,b)]).", "last"),
    ],
)
def test_a_mistake_is_raised_with_its_file_and_line(prolog, mistake, cause, capfd):
    path = prolog(GREET, mistake)
    with pytest.raises(FileError, match=cause) as raised:
        Program(path)
    assert f"{path}:3:" in str(raised.value)
    assert capfd.readouterr() == ("", "")


def test_every_syntax_error_is_reported(prolog):
    program = Program(prolog(GREET, "a(x y).", "fine(1).", "b(,)."), strict=False)
    assert [problem.line for problem in program.problems] == [3, 5]


def test_a_directive_that_loops_is_stopped(prolog):
    path = prolog(GREET, ":- repeat, fail.")
    with pytest.raises(FileError, match=path.name):
        Program(path)
    assert Program(prolog(GREET)).problems == []


def test_files_that_cannot_be_read(tmp_path):
    (tmp_path / "latin.pl").write_bytes("a.\nlikes(zoë).\n".encode("latin-1"))
    for name, cause in ("gone.pl", "No such file"), ("latin.pl", "2: .*UTF-8"), (".", "directory"):
        with pytest.raises(FileError, match=cause):
            Program(tmp_path / name)


@pytest.mark.parametrize("declaration", ["", ":- dynamic likes/1."], ids=["static", "dynamic"])
def test_no_clause_is_dropped_when_files_share_a_predicate(prolog, declaration):
    program = Program(prolog(declaration, GREET, "likes(tea)."), prolog("likes(jam)."))
    assert values(program, "likes(X)") == ["tea", "jam"]


def test_frames_may_be_spread_over_files_and_among_other_clauses(prolog):
    first = prolog(GREET, "likes(tea).", "frame(part, [bye(A,B), bye(B,A)]).", "likes(jam).")
    program = Program(first, prolog("frame(nod, [nod(A,B), nod(B,A)])."))
    assert values(program, "frame_match(X, [], _, _)") == ["greet", "part", "nod"]
    assert values(program, "likes(X)") == ["tea", "jam"]


@pytest.mark.parametrize("directive", ["include", "consult", "ensure_loaded"])
def test_a_file_may_bring_in_its_neighbour_for_each_program(prolog, directive):
    neighbour = prolog("likes(zoë).")
    path = prolog(GREET, f":- {directive}({neighbour.stem}).")
    programs = Program(path), Program(path)
    assert [values(program, "likes(X)") for program in programs] == [["zoë"], ["zoë"]]


def test_frames_in_a_module_file_are_not_lost_in_silence(prolog):
    path = prolog(GREET)
    path.write_text(":- module(greetings, []).\n" + path.read_text())
    program = Program(path, strict=False)
    assert program.problems or values(program, "frame_match(X, [], _, _)") == ["greet"]


def test_programs_of_one_file_do_not_share_facts(favours):
    one, other = Program(favours), Program(favours)
    one.query("retractall(has(bob, _))")
    assert values(one, "has(bob, X)") == []
    assert values(other, "has(bob, X)") == ["bike", "tent"]


def test_flags_and_operators_stay_in_their_file(prolog):
    odd = prolog(GREET, ":- op(700, xfx, owes).", ":- set_prolog_flag(double_quotes, codes).")
    kept = Program(odd), Program(prolog(GREET, 'word("ab").'))
    assert values(kept[1], "word(X)") == ['"ab"']
    with pytest.raises(FileError):
        Program(prolog(GREET, "ann owes bob."))


def test_users_may_take_the_names_of_library_predicates(prolog):
    program = Program(prolog(GREET, "member(ann, club).", "last(word).", "append(a, b, c)."))
    assert values(program, "member(X, club)") == ["ann"]
    assert values(program, "frame_match(X, [hello(a,b)], _, _)") == ["greet"]


def test_a_failing_goal_has_no_answers_and_starts_no_tracer(favours):
    assert Program(favours).query("retract(has(cy, kite))") == []


def test_answers_keep_their_quotes(favours):
    found = values(Program(favours), "member(X, ['1', 1, \"1\", 'A b']) ; X is 2**100")
    assert found == ["'1'", "1", '"1"', "'A b'", str(2**100)]


@pytest.mark.parametrize(
    "goal, error, cause",
    [
        ("missing(X)", PrologError, "missing/1 is not defined"),
        ("X is foo + 1", PrologError, "foo"),
        ("throw(ball)", PrologError, "ball"),
        ("halt", PrologError, "halt"),
        ("has(X", InffraError, "cannot read"),
        ("repeat, fail", LimitError, "inferences"),
        ("between(1, inf, X)", LimitError, "100"),
        ("numlist(1, 300000, L), length(M, 100000000)", LimitError, "stack"),
    ],
)
def test_a_goal_that_goes_wrong_leaves_the_program_usable(favours, goal, error, cause):
    program = Program(favours)
    with pytest.raises(error, match=cause):
        program.query(goal, limit=100, inferences=10**6)
    assert values(program, "has(bob, X)") == ["bike", "tent"]
