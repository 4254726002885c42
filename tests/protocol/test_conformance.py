"""Checking a log against frames."""

import inffra
from inffra.protocol.logs import write_log

FRAMES = """
:- use_module(library(inffra)).
frame(open, [offer(A,B,Price), then(offered(A,B,Price))]).
frame(take, offered(A,B,Price), [accept(B,A,Price)]).
frame(thank, offered(A,B,Price), [accept(B,A,Price), thanks(A,B)]).
frame(haggle, offered(A,B,_), [offer(B,A,Other), then(offered(B,A,Other))]).
"""


def test_each_violation_has_its_step_and_what_was_expected(tmp_path):
    (tmp_path / "frames.pl").write_text(FRAMES)
    write_log(
        tmp_path / "log.csv",
        {
            "good": ["offer(a,b,1)", "offer(b,a,2)", "accept(a,b,2)"],
            "stopped": ["offer(a,b,1)", "stop(b,a)"],
            "changed": ["offer(a,b,1)", "accept(b,a,2)"],
            "early": ["offer(a,b,1)"],
            "late": ["offer(a,b,1)", "accept(b,a,1)", "offer(a,b,3)"],
            "unopened": ["accept(b,a,1)"],
            "restarted": ["offer(a,b,1)", "stop(b,a)", "offer(a,b,1)"],
        },
    )
    report = inffra.check_log(tmp_path / "frames.pl", log=tmp_path / "log.csv")
    answers = ["accept(b,a,1)", "offer(b,a,Other)"]
    assert report.to_json() == {
        "conversations": 7,
        "conforming": 2,
        "violations": [
            {"conversation": "changed", "step": 2, "expected": answers},
            {"conversation": "early", "step": 2, "expected": answers},
            {"conversation": "late", "step": 3, "expected": ["thanks(a,b)", "end"]},
            {"conversation": "unopened", "step": 1, "expected": ["offer(A,B,Price)"]},
            {"conversation": "restarted", "step": 3, "expected": ["end"]},
        ],
    }
    assert str(report).splitlines()[1:3] == [
        "conversation early, step 2: found the end, expected accept(b,a,1) or offer(b,a,Other)",
        "conversation late, step 3: found offer(a,b,3), expected thanks(a,b) or the end",
    ]


def test_a_broken_guard_is_a_violation_with_a_reason(prolog, tmp_path):
    path = prolog("""
        frame(buy, [quote(S,B,Total), {in_stock(S), Total =< 150}, order(B,S), then(round(B,S,1))]).
        frame(ask, round(B,S,N), [{N < 3, Next is N + 1}, ask(B,S), then(round(B,S,Next))]).
        :- dynamic in_stock/1.
        frame(ship, round(B,S,_), [ship(S,B)]).
    """)
    talks = {
        "cheap": ["quote(s,b,150)", "order(b,s)", "ask(b,s)", "ask(b,s)", "ship(s,b)"],
        "dear": ["quote(s,b,151)", "order(b,s)", "ship(s,b)"],
        "long": ["quote(s,b,1)", "order(b,s)", *["ask(b,s)"] * 3, "ship(s,b)"],
    }
    write_log(tmp_path / "log.csv", talks)
    dear, long = inffra.check_log(path, log=tmp_path / "log.csv").violations
    assert (dear.step, long.step) == (2, 5)
    assert "{Total=<150} of frame buy, where Total is 151" in dear.reason


def test_the_first_wrong_step_is_reported_after_steps_out_of_order(prolog, tmp_path):
    path = prolog("frame(f, [order(B,S), ship(S,C), note(B,S), paid(C,S), thanks(S,B)]).")
    steps = ["order(b,s)", "note(b,s)", "ship(s,c)", "thanks(s,b)", "paid(c,s)"]
    write_log(tmp_path / "log.csv", {"1": steps})
    (violation,) = inffra.check_log(path, log=tmp_path / "log.csv").violations
    assert (violation.step, violation.expected) == (4, ("paid(c,s)",))
