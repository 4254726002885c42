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
