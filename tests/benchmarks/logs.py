"""Checking and mining a log of a million rows, and one of a tenth of that.

Each command runs in a process of its own, so that its peak memory can be read. Nearly every row
has content that no other has, and one conversation in 500 holds a wrong step.
"""

import random
import tempfile
from pathlib import Path

from measuring import command_cost, show


def negotiation(rng):
    """Rows of sender, receiver, performative and content."""
    one, other = (f"agent {n}" for n in rng.sample(range(1000), 2))
    item = rng.randrange(10**6)
    while True:
        deal = f'"deal(item{item},{rng.randrange(10**4)})"'
        yield one, other, "offer", deal
        one, other = other, one
        if rng.random() < 0.3:
            break
        if rng.random() < 0.3:
            yield one, other, "reject", deal
    if rng.random() < 0.3:
        yield one, other, "quit", ""
    else:
        yield one, other, "accept", deal
        yield other, "", "do", f"deliver(item{item})"


PROTOCOL = """
:- use_module(library(inffra)).
frame(open, [offer(A,B,deal(I,P)), then(offered(A,B,I,P))]).
frame(counter, offered(A,B,I,_), [offer(B,A,deal(I,Q)), then(offered(B,A,I,Q))]).
frame(reject, offered(A,B,I,P),
      [reject(B,A,deal(I,P)), offer(B,A,deal(I,Q)), then(offered(B,A,I,Q))]).
frame(quit, offered(A,B,_,_), [quit(B,A)]).
frame(accept, offered(A,B,I,P), [accept(B,A,deal(I,P)), do(A,deliver(I))]).
"""


def write_negotiations(path, rows):
    rng = random.Random(0)
    with path.open("w") as log:
        log.write("conversation,sender,receiver,performative,content\n")
        number = 0
        while rows > 0:
            number += 1
            steps = list(negotiation(rng))
            if number % 500 == 0:
                steps.insert(rng.randrange(len(steps)), rng.choice(steps))
            log.writelines(f"{number},{','.join(step)}\n" for step in steps)
            rows -= len(steps)


def measure(sizes=(100_000, 1_000_000)):
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        log, frames, mined = (Path(folder, name) for name in ("log.csv", "frames.pl", "mined.pl"))
        frames.write_text(PROTOCOL)
        for rows in sizes:
            write_negotiations(log, rows)
            for command, (seconds, megabytes) in {
                "check": command_cost("check", frames, "--log", log, status=1),
                "mine": command_cost("mine", log, "-o", mined, "--force"),
            }.items():
                figures[f"{command}, {rows:,} rows", "CPU seconds"] = seconds
                figures[f"{command}, {rows:,} rows", "Peak MB"] = megabytes
    return figures


if __name__ == "__main__":
    show(measure())
