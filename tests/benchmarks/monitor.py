"""The monitor's messages a CPU second, as more conversations are open at once.

Each conversation has a fresh id in its JSON. One that ends makes way for a new one. A step is
submitted as a row, or as a `Step` that has been read before.
"""

import itertools
import random
import tempfile
from pathlib import Path

from measuring import in_fresh_process, peak_megabytes, show, timed

import inffra

PROTOCOLS = {
    "two parties": (
        """frame(buy, [rfq(B,S,json{id:Id, sku:_}), quote(S,B,json{id:Id, total:T}), {T =< 500},
                       order(B,S,json{id:Id})]).""",
        [
            ("buyer", "shop", "rfq", {"sku": "pen"}),
            ("shop", "buyer", "quote", {"total": 120.5}),
            ("buyer", "shop", "order", {}),
        ],
    ),
    "three roles": (
        """frame(buy, [order(B,S,json{id:Id}), ship(S,C,json{id:Id, to:B}),
                       deliver(C,B,json{id:Id}), pay(B,S,json{id:Id})]).
           frame(refuse, [order(B,S,json{id:Id}), refuse(S,B,json{id:Id})]).""",
        [
            ("buyer", "shop", "order", {}),
            ("shop", "post", "ship", {"to": "buyer"}),
            ("post", "buyer", "deliver", {}),
            ("buyer", "shop", "pay", {}),
        ],
    ),
}


def traffic(script, width):
    """Rows with their conversations. The first `width` open one each."""
    rng, ids = random.Random(0), itertools.count()
    going = [(next(ids), 0) for _ in range(width)]
    for slot in itertools.chain(range(width), iter(lambda: rng.randrange(width), None)):
        number, done = going[slot]
        sender, receiver, performative, fields = script[done]
        row = {"sender": sender, "receiver": receiver, "performative": performative}
        yield row | {"content": {"id": f"order-{number}", **fields}}, number
        if done + 1 < len(script):
            going[slot] = number, done + 1
        else:
            going[slot] = next(ids), 0


def speeds(name, width, messages):
    frames, script = PROTOCOLS[name]
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder, "frames.pl")
        file.write_text(f":- use_module(library(inffra)).\n{frames}\n")
        monitor = inffra.Monitor(file)

    def submit(steps):
        assert all(itertools.starmap(monitor.submit, steps))

    stream = traffic(script, width)
    submit(itertools.islice(stream, width + messages))
    rows = list(itertools.islice(stream, messages))
    steps = [(inffra.Step.from_json(row), n) for row, n in itertools.islice(stream, messages)]
    return {
        "Rows a second": messages / timed(submit, rows)[0],
        "Steps a second": messages / timed(submit, steps)[0],
        "Peak MB": peak_megabytes(),
    }


def measure(widths=(100, 10_000, 100_000), messages=20_000):
    return {
        (f"{name}, {width:,} open", column): figure
        for name in PROTOCOLS
        for width in widths
        for column, figure in in_fresh_process(speeds, name, width, messages).items()
    }


if __name__ == "__main__":
    show(measure())
