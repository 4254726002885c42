"""Bad messages, runaway guards and long runs at full size: how long they take, and what they keep.

Each check has a process of its own, so that its peak memory is its own.
"""

import statistics
import sys
import tempfile
import time
from pathlib import Path

from measuring import in_fresh_process, peak_megabytes, show

from inffra import Agent
from inffra.errors import LimitError

sys.path.insert(0, str(Path(__file__).parents[1]))  # So that it also runs as a script.
from agent.bad_messages import SHOP, bad_messages, fends_off, sells  # noqa: E402

RUNAWAYS = {
    "loops": "spin",
    "recurses": "climb(0)",
    "has endless solutions": "between(1, inf, N)",
    "has ever larger solutions": "length(N, _)",
}
COUNTING = """
frame(serve,               [{N = 0}, ping(A,B,N), then(ball(B,A,N))]).
frame(return, ball(A,B,N), [{M is N + 1}, ping(A,B,M), then(ball(B,A,M))]).
utility(_, _, 1).
"""


def agent(name, text, **settings):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "frames.pl")
        path.write_text(f":- use_module(library(inffra)).\n{text}\n", encoding="utf-8")
        return Agent(name, path, **{"seed": 0, **settings})


def growth(work, count):
    """Megabytes gained in the second half of `count` pieces of `work`."""
    peaks = [peak_megabytes() for done, _ in enumerate(work, 1) if done % (count // 2) == 0]
    return peaks[1] - peaks[0]


def flood(count=100_000):
    shop = agent("bob", SHOP)

    def hear(message):
        assert fends_off(shop, message), message

    start = time.process_time()
    gained = growth(map(hear, bad_messages(count)), count)
    assert not shop.query("called") and sells(shop)
    return {
        "100,000 bad messages: seconds": time.process_time() - start,
        "100,000 bad messages: MB gained in the second half": gained,
        "100,000 bad messages: peak MB": peak_megabytes(),
    }


def runaway(label):
    guard = RUNAWAYS[label]
    text = f"""
        frame(runaway, [ask(A,B), {{{guard}}}, tell(B,A,{"N" if "N" in guard else "x"})]).
        frame(greet, [hello(A,B), hello(B,A)]).
        spin :- spin.
        climb(N) :- M is N + 1, climb(M), spin.
    """
    bob, start = agent("bob", text), time.process_time()
    try:
        bob.hear("ask(ann,bob)")
    except LimitError as error:
        assert "runaway" in str(error), error
    else:
        raise AssertionError(f"a guard that {label} raised nothing")
    assert bob.hear("hello(ann,bob)") == ["hello(bob,ann)"]
    return {
        f"a guard that {label}: seconds to the error": time.process_time() - start,
        f"a guard that {label}: peak MB": peak_megabytes(),
    }


def long_encounter(steps=9000):
    """No step comes twice, so none is served from the cache."""
    ann, times = agent("ann", COUNTING), []
    ann.open("bob")
    for number in range(1, steps, 2):
        start = time.process_time()
        assert ann.hear(f"ping(bob,ann,{number})") == [f"ping(ann,bob,{number + 1})"]
        times.append(time.process_time() - start)
    early, late = statistics.fmean(times[50:550]), statistics.fmean(times[-500:])
    return {"a step near the 9,000th, over one of the first 1,000": late / early}


def many_agents(count=2000):
    gained = growth((sells(agent("bob", SHOP)) for _ in range(count)), count)
    return {"2,000 agents made and discarded: MB gained in the second half": gained}


def measure() -> dict[str, float]:
    checks = [[flood], [long_encounter], [many_agents]]
    checks += [[runaway, label] for label in RUNAWAYS]
    figures = {}
    for check in checks:
        figures |= in_fresh_process(*check)
    return figures


if __name__ == "__main__":
    show(measure())
