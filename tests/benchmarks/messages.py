"""Messages per CPU second: two default agents beside two negmas MiCRO negotiators."""

import random
import time
from pathlib import Path

import inffra

FRAMES = Path(__file__).with_name("haggling.pl")


def rate(converse, seconds):
    """Messages per CPU second of `converse`, which returns how many it exchanged."""
    messages, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        messages += converse()
    return messages / spent


def values(candidates, seed):
    draws = random.Random(seed)
    return [draws.random() for _ in range(candidates)]


def agents(candidates):
    pair = [inffra.Agent(name, FRAMES, seed=seed) for seed, name in enumerate(["ann", "bob"])]
    for seed, agent in enumerate(pair):
        for number, value in enumerate(values(candidates, seed)):
            agent.tell(f"candidate({number})", f"worth({number},{value:.6f})")
    return pair


def steady(pair):
    return lambda: len(inffra.converse(*pair).steps)


def changing(pair):
    def converse():
        for agent in pair:
            agent.forget("round(_)")
            agent.tell("round(now)")
        return len(inffra.converse(*pair).steps)

    return converse


def micro(candidates):
    from negmas import MappingUtilityFunction, MiCRONegotiator, SAOMechanism, make_issue, make_os

    space = make_os([make_issue(candidates)])
    utilities = [
        MappingUtilityFunction(
            {(number,): value for number, value in enumerate(values(candidates, seed))},
            outcome_space=space,
            reserved_value=0.0,
        )
        for seed in range(2)
    ]

    def negotiate():
        mechanism = SAOMechanism(outcome_space=space, n_steps=2 * candidates)
        for utility in utilities:
            mechanism.add(MiCRONegotiator(), ufun=utility)
        mechanism.run()
        return len(mechanism.trace) + 1  # The offers, and the answer that ended it.

    return negotiate


def measure():
    figures = {}
    for candidates in 64, 1000:
        pair, peers = agents(candidates), micro(candidates)
        for _ in range(2000):
            inffra.converse(*pair)
        peers()
        # Taking turns evens out any drift in the machine's speed.
        turns = [(rate(steady(pair), 1), rate(peers, 1)) for _ in range(3)]
        ours, theirs = (sum(rates) / len(rates) for rates in zip(*turns, strict=True))
        label = f"messages/s, {candidates:,} candidates"
        figures[f"{label}: inffra"] = ours
        figures[f"{label}: negmas MiCRO"] = theirs
        figures[f"{label}: ratio"] = ours / theirs
        figures[f"{label}: inffra, knowledge changing"] = rate(changing(pair), 2)
    return figures


if __name__ == "__main__":
    for name, figure in measure().items():
        print(f"{name}: {figure:,.2f}")
