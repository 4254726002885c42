"""Checking and mining a log of a million rows, and one of a tenth of that.

Each command runs in a process of its own, so that its peak memory can be read. Nearly every row
has content that no other has, and one conversation in 500 holds a wrong step. The smaller log is
also measured in JSON Lines, with an object of three fields for each deal.
"""

import json
import random
import re
import tempfile
from pathlib import Path

from measuring import command_cost, show


def negotiation(rng, as_deal):
    """Rows of sender, receiver, performative and content."""
    one, other = (f"agent {n}" for n in rng.sample(range(1000), 2))
    item = rng.randrange(10**6)
    while True:
        deal = as_deal(f"item{item}", rng.randrange(10**4))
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


COLUMNS = ("conversation", "sender", "receiver", "performative", "content")


def term(item, price):
    return f'"deal({item},{price})"'


def data(item, price):
    return {"item": item, "price": price, "note": f"Offer {price}"}


def write_negotiations(path, rows):
    rng, is_json = random.Random(0), path.suffix == ".jsonl"

    def line(*cells):
        return json.dumps(dict(zip(COLUMNS, cells, strict=True))) if is_json else ",".join(cells)

    with path.open("w") as log:
        log.write("" if is_json else line(*COLUMNS) + "\n")
        number = 0
        while rows > 0:
            number += 1
            steps = list(negotiation(rng, data if is_json else term))
            if number % 500 == 0:
                steps.insert(rng.randrange(len(steps)), rng.choice(steps))
            log.writelines(line(str(number), *step) + "\n" for step in steps)
            rows -= len(steps)


def measure(sizes=(100_000, 1_000_000)):
    figures = {}
    with tempfile.TemporaryDirectory() as folder:
        frames, mined = Path(folder, "frames.pl"), Path(folder, "mined.pl")
        for rows, kind in [*((size, "") for size in sizes), (sizes[0], "JSON ")]:
            log = Path(folder, "log.jsonl" if kind else "log.csv")
            objects = re.sub(r"deal\((\w),(\w)\)", r"json{item:\1,price:\2}", PROTOCOL)
            frames.write_text(objects if kind else PROTOCOL)
            write_negotiations(log, rows)
            for command, (seconds, megabytes) in {
                "check": command_cost("check", frames, "--log", log, status=1),
                "mine": command_cost("mine", log, "-o", mined, "--force"),
            }.items():
                figures[f"{command}, {rows:,} {kind}rows", "CPU seconds"] = seconds
                figures[f"{command}, {rows:,} {kind}rows", "Peak MB"] = megabytes
    return figures


if __name__ == "__main__":
    show(measure())
