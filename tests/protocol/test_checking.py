"""The checker finds each kind of mistake at its line, and raises no false alarm."""

import pytest

import inffra
from inffra.errors import FileError

SOUND = """
    :- dynamic has/2.
    frame(comply, [request(A,B,X), accept(B,A,X), do(B,X)]).
    frame(refuse, [request(A,B,X), reject(B,A,X)]).
    action(A, drop(I), [has(A,I)], [-has(A,I)]).
"""
LINE = 6  # The first after SOUND.

ERRORS = {
    "frame(f, [a(A,B) b(B,A)]).": "missing comma",
    "frame(f, [a(A,B)])": "End the last clause",
    "frame(f, [a(A)]).": "a(A) is not a step",
    "frame(f, [Step]).": "Step is not a step",
    "frame(f, [accept-proposal(A,B)]).": "Quote it",
    "frame(f, a(A,B)).": "must be a list",
    "frame(f, [a(A,B)|More]).": "must be a list",
    "frame(f(1), [a(A,B)]).": "must be an atom",
    "frame(f, [a(A,B), then(s), b(B,A)]).": "must come last",
    "frame(f, [a(A,B), {true}]).": "no step after it",
    "frame(f, []).": "no message or action",
    "frame(f, s, t, [a(_,_)]).": "frame/4 is not a frame",
    "frame(comply, [a(A,B)]).": "frames1.pl:3 has this name already",
    "frame(refuse, [request(A,B,X), reject(B,A,X)]).": "frames1.pl:4 has this name already",
    "frame(f, [{hass(A,X)}, a(A,B,X)]).": "hass/2 is not defined. Did you mean has/2?",
    "frame(f, [{has(A)}, a(A,B)]).": "has/1 is not defined. Did you mean has/2?",
    "frame(f, [{true ; \\+ gone}, a(A,B)]).": "gone/0 is not defined",
    "frame(f, [{setof(X, Y^gone(X,Y), L)}, a(A,B,L)]).": "gone/2 is not defined",
    "frame(f, [{maplist(gone(1), [2])}, a(A,B)]).": "gone/2 is not defined",
    "frame(f, [a(A,B), b(C,A)]).": "C cannot know when to send b(C,A)",
    "frame(f, [a(A,B), do(bob,x)]).": "bob cannot know when to send do(bob,x)",
    "frame(f, [a(A,B,X), has(B,X), b(B,A)]).": "write {has(B,X)}",
    "frame(f, [a(A,A)]).": "goes to its own sender",
    "frame(f, [ask(A,B,G), {\\+ G}, no(B,A)]).": "\\+G would run a peer's text as code",
    "frame(f, [ask(A,B,G), private(call(G,X)), is(B,A,X)]).": "would run a peer's text",
    "frame(f, [ask(A,B,G), {setof(X, _^(user:G), X)}, is(B,A,X)]).": "would run a peer's text",
    "action(_, check(G), [G], []).": "would run a peer's text",
    "action(A, a, [gone(A)], []).": "gone/1 is not defined",
    "action(_, a, [3], []).": "3 is not a goal",
    "action(A, a, has(A,x), []).": "preconditions must be a list",
    "action(A, a, [], +has(A,x)).": "effects must be a list",
    "action(A, a, [], [has(A,x)]).": "is not an effect",
    "action(A, a, [], [+owns(A)]).": ":- dynamic owns/1.",
    "case(complyy, [], [], 1).": "no frame has this name. Did you mean comply?",
    "case(comply, ['Y'=1], [], 1).": "no variable 'Y'. Write 'A', 'B' or 'X'",
    "case(comply, [], [has(var('Z'),x)], 1).": "no variable 'Z'",
    "case(comply, ['X'=_], [], 1).": "holds a variable",
    "case(comply, ['X'-1], [], 1).": "list of 'Name'=Value",
    "case(comply, ['X'=1,'X'=2], [], 1).": "two values",
    "case(comply, [], none, 1).": "conditions must be a list",
    "case(comply, [], [gone], 1).": "gone/0 is not defined",
    "case(comply, [], [], -1).": "-1 is not a count",
    "frame(N, [{gone}, a(_,_,N)]) :- member(N, [f]).": "frame f: gone/0 is not defined",
}

WARNINGS = {
    "frame(f, [{P = 2}, x(A,B), do(A,z(P))]). action(_, z(1), [], []).": "P is forgotten",
    "frame(f, [do(A,fly)]).": "no action matches do(A,fly)",
    "frame(f, [a(A,B,X)]).": "no frame gives X a value",
    "frame(f, [{X > 0}, a(A,B,X)]).": "no frame gives X a value",
    "frame(f, [a(A,B,X), private(has(B,X)), reject(B,A)]).": "no frame gives X a value",
    "frame(f, [a(A,B), b(B,A)]).": "B has no way to refuse a(A,B)",
    "frame(f, [request(A,B,X), ask(B,A,Y), do(A,Y), do(B,X)]).": "A has no way to refuse ask",
    "frame(f, [a(A,B), then(s(A,B))]).": "no frame takes up then(s(A,B))",
    "frame(f, s(A,B), [a(A,B)]).": "no conversation reaches this frame",
    "frame(f, [a(A,B), then(s(A,B))]). frame(g, s(A,B), [b(A,B), then(s(A,B))]).": "no way out",
    "frame(f, [private(cost(X)), a(A,B,X)]).": "cost/1 is not defined",
    "utility(_, Step, V) :- worth(Step, V).": "worth/2 is not defined",
    "action(A, grab, [], [+has(A,_)]).": "never added",
    "action(_, a, []).": "Did you mean action(Agent",
    "utilty(_, _, 1).": "Did you mean utility(Agent",
}

FINE = [
    "frame(f, [{member(X,[1]), lists:member(_,[2]), can(B,_)}, a(A,B,X)]).",
    "frame(f, [a(A,B,X), {has(B,X)}, reject(B,A)]).",
    "frame(f, [a(A,B,X)]). frame(g, [a(A,B,tea)]).",
    "frame(f, [a(A,B), yes(B,A), do(B,drop(x))]). frame(g, [a(A,B), no(B,A)]).",
    "frame(f, [a(A,B), b(B,A)]). frame(g, [a(A,B)]).",
    "frame(f, [a(A,B), then(s(B,A))]). frame(g, s(A,B), [b(A,B), then(s(B,A))]). "
    "frame(h, s(A,B), [c(A,B)]).",
    "action(_, note(Fact), [], [+Fact]).",
    "action(A, a, Needs, Effects) :- Needs = [], Effects = [+has(A,x)].",
    "action(walk, 1, 2). frame(f, [{action(X,_,_)}, a(A,B,X)]).",
    "case(comply, ['X'=drop(pen)], [can(var('B'), var('X'))], 2).",
    ":- op(700, xfx, likes).\nann likes tea. frame(f, [{A likes X}, a(A,B,X)]).",
]


def found(problems, severity):
    return [(p.line, p.message) for p in problems if p.severity == severity]


@pytest.mark.parametrize("text", ERRORS)
def test_an_error_is_found_at_its_line_and_keeps_an_agent_from_loading(prolog, text):
    file = prolog(SOUND, text)
    [(line, message)] = found(inffra.check(file), "error")
    assert line == LINE
    assert ERRORS[text] in message
    with pytest.raises(FileError) as raised:
        inffra.Agent("ann", file)
    assert f"{file}:{LINE}: error: {message}" in str(raised.value)


@pytest.mark.parametrize("text", WARNINGS)
def test_a_warning_is_found_at_its_line_and_lets_an_agent_load(prolog, text):
    file = prolog(SOUND, text)
    [problem] = inffra.check(file)
    assert (problem.severity, problem.line) == ("warning", LINE)
    assert WARNINGS[text] in problem.message
    assert inffra.Agent("ann", file).finished()


@pytest.mark.parametrize("text", FINE)
def test_sound_clauses_raise_no_alarm(prolog, text):
    assert inffra.check(prolog(SOUND, text)) == []


def test_all_problems_come_in_one_pass(prolog):
    file = prolog("""
        frame(a, [x(A,B) y]).
        frame(b, [3, {gone}, x(A,B), y(C,A), z]).
        action(_, a, [], [+lost]).
        case(b, [], [], 1).
    """)
    lines = [line for line, _ in found(inffra.check(file), "error")]
    assert lines == [2, 3, 3, 3, 4]  # The case is not blamed for its malformed frame.


def test_files_are_checked_together_and_problems_name_their_own(prolog):
    frames, own = prolog("frame(f, [{wish(X)}, ask(A,B,X)])."), prolog("wish(tea).", "oops(.")
    assert [(p.file, p.line) for p in inffra.check(frames)] == [(str(frames), 2)]
    assert [(p.file, p.line) for p in inffra.check(frames, own)] == [(str(own), 3)]


def test_a_loop_through_several_situations_is_reported_once(prolog):
    file = prolog("""
        frame(in,  [a(A,B), then(hall(A,B))]).
        frame(on,  hall(A,B), [b(A,B), then(left(A,B))]).
        frame(to,  left(A,B), [c(A,B), then(right(A,B))]).
        frame(fro, right(A,B), [d(A,B), then(left(A,B))]).
    """)
    [problem] = inffra.check(file)
    assert "the loop through left(A,B)" in problem.message


@pytest.mark.parametrize(
    ("text", "words"), [("", "no frame"), ("frame(f, [a(_,_)]).", "use_module(library(inffra))")]
)
def test_a_file_without_frames_or_the_library_gets_a_warning(tmp_path, text, words):
    (tmp_path / "bare.pl").write_text(text)
    [problem] = inffra.check(tmp_path / "bare.pl")
    assert problem.severity == "warning"
    assert words in problem.message


def test_a_rule_that_cannot_yield_its_frame_names_the_file(prolog):
    with pytest.raises(FileError, match=r"frames1\.pl: gone/0 is not defined"):
        inffra.check(prolog("frame(f, [a(_,_)]) :- gone."))


def test_lines_are_right_after_crlf_and_a_byte_order_mark(prolog):
    file = prolog(SOUND, "frame('zoë', [{gone}, a(A,B)]).")
    clean = inffra.check(file)
    file.write_bytes(b"\xef\xbb\xbf" + file.read_bytes().replace(b"\n", b"\r\n"))
    assert inffra.check(file) == clean != []


@pytest.mark.parametrize(
    "frames",
    [
        "frame(no, [carry(S,H,J), refuse(H,S,J)]).",
        "frame(no, [carry(S,H,_), busy(H,S)]).",
    ],
)
def test_a_more_general_frame_is_a_way_to_refuse(prolog, frames):
    ship = "frame(ship, [{fee(F)}, carry(S,H,job(F)), agree(H,S,job(F)), do(H,deliver)])."
    assert inffra.check(prolog(ship, frames, "fee(1). action(_,_,[],[]).")) == []
