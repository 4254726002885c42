"""One to many: what a conversation with ever more peers costs, and what bidders learn to bid."""

import random

import numpy as np
from measuring import in_fresh_process, peak_megabytes, show, timed
from robustness import agent

from inffra import converse
from inffra.simulation.statistics import interval

KNOWLEDGE = """
task(ann, dig). sells(ann, vase). to_commit(ann, t).
utility(ann, 'inform-done'(_,_,job(_,P)), V) :- V is 2000 - P.
utility(ann, award(_,_,lot(_,P)), P).
"""
REPLIES = {
    "cfp": "propose({peer},ann,{price})",
    "accept-proposal": "'inform-done'({peer},ann,job(dig,{price}))",
    "announce": "bid({peer},ann,{price})",
    "prepare": "yes({peer},ann,t)",
    "commit": "ack({peer},ann,t)",
}
BIDDER = """
:- dynamic worth/1.
may_bid(_, _, P) :- between(0, 12, P).
utility(Me, award(_,Me,lot(_,P)), V) :- worth(W), V is W - P.
"""


def library(protocol):
    return f":- use_module(library(inffra/protocols/{protocol})).\n"


def one_round(ann, count, draws):
    prices = {f"b{number}": draws.randint(1, 1000) for number in range(count)}
    steps = ann.open(list(prices))
    for step in steps:
        if reply := REPLIES.get(step.performative):
            steps += ann.hear(reply.format(peer=step.receiver, price=prices[step.receiver]))
    assert len(steps) == 2 * count and ann.finished()


def cost(protocol, count):
    """The opener's side alone, over three conversations with the same scripted peers."""
    ann, draws = agent("ann", library(protocol) + KNOWLEDGE), random.Random(0)
    one_round(ann, 2, draws)
    before = peak_megabytes()
    seconds = sum(timed(one_round, ann, count, draws)[0] for _ in range(3)) / 3
    return {
        (protocol, f"{count:,} peers (ms each)"): 1000 * seconds / count,
        (protocol, f"{count:,} peers (MB)"): peak_megabytes() - before,
    }


def bid_over_value(protocol, count, seed, auctions):
    """The sum of bids over the sum of values, in the last quarter. Values are uniform on 1..10."""
    draws, totals = random.Random(seed), np.zeros(2)
    seller = agent("ann", library(protocol) + KNOWLEDGE, learning=False, seed=seed)
    text = library(protocol) + BIDDER
    bidders = [agent(f"b{n}", text, seed=100 * seed + n) for n in range(count)]
    for auction in range(auctions):
        values = {bidder.name: draws.randint(1, 10) for bidder in bidders}
        for bidder in bidders:
            bidder.forget("worth(_)")
            bidder.tell(f"worth({values[bidder.name]})")
        steps = converse(seller, draws.sample(bidders, count)).steps
        if auction >= 0.75 * auctions:
            bids = [int(step.content) for step in steps if step.performative == "bid"]
            totals += sum(bids), sum(values.values())
    return totals[0] / totals[1]


def measure(counts=(10, 100, 1000), seeds=5, auctions=400):
    figures = {}
    for protocol in "contract_net", "second_price_auction", "two_phase_commit":
        for count in counts:
            figures |= in_fresh_process(cost, protocol, count)
    for protocol in "first_price_auction", "second_price_auction":
        for count in 2, 4:
            ratios = [bid_over_value(protocol, count, seed, auctions) for seed in range(seeds)]
            row = f"{protocol}, {count} bidders"
            (mean,), _, (high,) = interval(np.array([ratios]).T)
            figures[row, "Bid over value"], figures[row, "±"] = mean, high - mean
            figures[row, "Theory"] = (count - 1) / count if "first" in protocol else 1
    return figures


if __name__ == "__main__":
    show(measure())
