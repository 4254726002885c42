"""Where an encounter's time goes: the calls into Prolog by kind, and the rest in Python."""

import re
import time
from collections import Counter

from measuring import in_fresh_process, show, timed

import inffra
from inffra.reasoner import engine

KINDS = {
    **dict.fromkeys([b"moves", b"face", b"chosen", b"recall", b"paths"], "moves and paths"),
    **dict.fromkeys([b"step", b"stage", b"state", b"context_attributes"], "steps and states"),
    b"change": "tell and forget",
    b"remember": "storing cases",
}
WORK = {
    "link_exchange, paper": ("link_exchange", 3000, {"arms": ["paper"]}),
    "bargaining, inffra": (
        "bargaining",
        1010,
        {"arms": ["inffra"], "encounters": 1000, "evaluations": 1},
    ),
}


def profile(label):
    scenario, encounters, options = WORK[label]
    spent, serve = Counter(), engine._Engine.serve

    def counted(self, request):
        start = time.thread_time()
        reply = serve(self, request)
        kind = KINDS.get(re.match(rb"request\(\w+,(\w+)", request)[1], "reading terms, loading")
        spent[f"Prolog: {kind}"] += time.thread_time() - start
        return reply

    engine._Engine.serve = counted
    seconds, _ = timed(inffra.run, scenario, runs=1, jobs=1, transcripts=0, **options)
    spent["Python: the agents and the world"] = seconds - spent.total()
    return {(part, f"{label}, ms"): 1000 * spent[part] / encounters for part in sorted(spent)}


def measure():
    return {key: value for label in WORK for key, value in in_fresh_process(profile, label).items()}


if __name__ == "__main__":
    show(measure())
