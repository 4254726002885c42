"""How well mined frames recover known protocols, and negotiations between people.

Run `python tests/benchmarks/mining.py [SEED]`.
"""

import random
import re
import sys
import tempfile
from pathlib import Path

import inffra
from inffra.protocol.logs import write_log
from inffra.reasoner import UNBOUNDED, Program, Step, atom

TESTS = Path(__file__).parents[1] / "protocol"
PROTOCOLS = sorted((TESTS / "protocols").glob("*.pl"))
SAMPLER = TESTS / "sampler.pl"
DATA = Path(__file__).parents[3] / "shared" / "data"


def sample(protocol, count, rounds, seed):
    """Conversations that end after about `rounds` frames, if not before."""
    goal = f"set_random(seed({seed})), between(1,{count},_), once(sample({rounds},Steps))"
    answers = Program(protocol, SAMPLER).query(goal, inferences=UNBOUNDED)
    return [list(map(Step, answer["Steps"].args)) for answer in answers]


def step(performative, sender, receiver, content):
    parties = [sender] if performative == "do" else [sender, receiver]
    arguments = [*map(atom, parties), *([content] if content else [])]
    return Step(f"{atom(performative)}({','.join(arguments)})")


def spoil(steps, pool, rng):
    """A copy with one step changed, dropped, repeated or added. It may still be right."""
    place = rng.randrange(len(steps))
    old, other = steps[place], rng.choice(pool)
    sender = old.sender
    peer = next(party for party in (steps[0].sender, steps[0].receiver) if party != sender)
    alike = rng.choice([s for s in pool if s.performative == old.performative])
    added = step(other.performative, *rng.sample([sender, peer], 2), other.content)
    kept = old.content or other.content if other.content else None
    new = rng.choice(
        [
            [step(old.performative, peer, sender, old.content)],
            [step(old.performative, sender, peer, alike.content)],
            [step(old.performative, sender, peer, "unheard_of")],
            [step(other.performative, sender, peer, kept)],
            [],
            [old, old],
            [old, added],
        ]
    )
    return steps[:place] + new + steps[place + 1 :]


def rejected(frames, conversations, folder):
    """Those of the conversations that do not conform to the file `frames`."""
    log = folder / "check.csv"
    write_log(log, dict(enumerate(conversations)))
    violations = inffra.check_log(frames, SAMPLER, log=log).violations
    return [conversations[int(violation.conversation)] for violation in violations]


def score(protocol, folder, seed=0, rounds=6, tries=2000):
    """Mine 500 conversations. A third of the fresh ones run on for many more rounds."""
    log, mined = folder / "train.csv", folder / "mined.pl"
    write_log(log, dict(enumerate(sample(protocol, 500, rounds, seed))))
    frames = inffra.mine(log, mined, force=True).frames
    fresh = sample(protocol, tries // 3, 20, seed + 1) + sample(protocol, tries // 6, 30, seed + 2)
    rng = random.Random(seed)
    pool = rng.sample([step for steps in fresh for step in steps], 200)
    spoiled = [spoil(steps, pool + steps, rng) for steps in rng.choices(fresh, k=tries)]
    patterns = folder / "patterns.pl"  # Mining finds no arithmetic.
    patterns.write_text(re.sub(r"\{\w+ is .*?\}, ", "", protocol.read_text()))
    wrong = rejected(patterns, [steps for steps in spoiled if steps], folder)
    return {
        "frames": len(frames),
        "fresh conform": 1 - len(rejected(mined, fresh, folder)) / len(fresh),
        "wrong rejected": len(rejected(mined, wrong, folder)) / len(wrong),
    }


def spoiled_negotiations(steps):
    """Copies with a wrong speaker, a changed answer, no opening, or a step after the end."""
    for place, old in enumerate(steps):
        if old.performative in ("accept", "reject"):
            for new in (
                step(old.performative, old.receiver, old.sender, old.content),
                step(old.performative, old.sender, old.receiver, "split(9,9,9)"),
            ):
                yield [*steps[:place], new, *steps[place + 1 :]]
    if len(steps) > 1:
        yield steps[1:]
    yield [*steps, steps[0]]


def score_negotiations(folder):
    mined = folder / "mined.pl"
    frames = inffra.mine(DATA / "casino_train.csv", mined, force=True).frames
    fresh = list(inffra.read_log(DATA / "casino_test.csv").values())
    wrong = [copy for steps in fresh for copy in spoiled_negotiations(steps)]
    return {
        "frames": len(frames),
        "fresh conform": 1 - len(rejected(mined, fresh, folder)) / len(fresh),
        "wrong rejected": len(rejected(mined, wrong, folder)) / len(wrong),
    }


def measure(seed=0):
    with tempfile.TemporaryDirectory() as folder:
        scores = {protocol.stem: score(protocol, Path(folder), seed) for protocol in PROTOCOLS}
        if DATA.is_dir():
            scores["casino"] = score_negotiations(Path(folder))
    return {(name, key): value for name in scores for key, value in scores[name].items()}


if __name__ == "__main__":
    from measuring import show  # The tests import this module, without its folder on the path.

    show(measure(*map(int, sys.argv[1:])))
