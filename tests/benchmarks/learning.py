"""The default agent on large ranges, among suppliers, on its own forecasts, and on fresh ids."""

import random
from collections import Counter
from statistics import fmean

from measuring import in_fresh_process, peak_megabytes, show, timed
from robustness import agent

SEEDS = range(10)
SELLING = """
frame(sold,   [{between(1,5000000,P), between(1,365,D)},
               offer(A,B,deal(P,D)), accept(B,A,deal(P,D))]).
frame(unsold, [offer(A,B,X), reject(B,A,X)]).
utility(Me, accept(_,Me,deal(P,D)), V) :- V is P + 2000*D.
"""
ORDERING = """
frame(shipped, [order(A,B,Id), shipped(B,A,Id)]).
frame(missed,  [order(A,B,Id), missed(B,A,Id)]).
"""
LENDING = """
frame(repaid,  [borrow(A,B,X), lend(B,A,X), repay(A,B,X)]).
frame(default, [borrow(A,B,X), lend(B,A,X), default(A,B,X)]).
utility(Me, repay(_,Me,X), X).
"""


def hidden_limit(seed, encounters=300):
    """The buyer has a highest price and a latest day. The share of the best, and seconds each."""
    draws, seller = random.Random(seed), agent("me", SELLING, seed=seed)
    most, latest = draws.randint(1_000_000, 4_000_000), draws.randint(100, 300)

    def sell():
        (offer,) = seller.open("bo")
        price, day = map(int, offer.content.args)
        sold = price <= most and day <= latest
        seller.hear(f"{'accept' if sold else 'reject'}(bo,me,{offer.content})")
        return seller.earned() / (most + 2000 * latest)

    seconds, shares = timed(lambda: [sell() for _ in range(encounters)])
    return fmean(shares), fmean(shares[-50:]), seconds / encounters


def suppliers(seed, encounters=400):
    """No utilities, and a fresh id in each order. How often the best is chosen in the last 100."""
    draws, buyer = random.Random(seed), agent("me", ORDERING, seed=seed)
    chances = dict(zip("abcd", draws.sample([0.3, 0.5, 0.7, 0.9], 4), strict=True))
    chosen = []
    for _ in range(encounters):
        order = f"po{draws.getrandbits(48)}"
        chosen.append(peer := buyer.choose(list(chances), order))
        if peer and buyer.open(peer, order):
            shipped = draws.random() < chances[peer]
            buyer.hear(f"{'shipped' if shipped else 'missed'}({peer},me,{order})")
            buyer.reward(float(shipped))
    return chosen[-100:].count(max(chances, key=chances.get))


def forecast_error(seed, encounters=600):
    """The largest gap between a reply's mean forecast and its rate, in the second half."""
    draws, lender = random.Random(seed), agent("me", LENDING, seed=seed)
    gaps = Counter()
    for count in range(encounters):
        amount = draws.randint(1, 100)
        lender.hear(f"borrow(bo,me,{amount})")
        (reply,) = draws.choices(["repay", "default", "stop"], [100 - amount / 2, amount, 15])
        if count >= encounters // 2:
            gaps[reply] -= 1
            for each in lender.explain().moves[0].replies:
                gaps[each.step.partition("(")[0]] += each.probability
        lender.hear("stop(bo,me)" if reply == "stop" else f"{reply}(bo,me,{amount})")
    return max(map(abs, gaps.values())) / (encounters // 2)


def growth(learning, orders=40_000):
    """The megabytes gained in the second half, with a fresh id in each order."""
    buyer = agent("me", f"{ORDERING} utility(_, shipped(_,_,_), 1).", learning=learning)
    peaks = []
    for half in range(2):
        for number in range(half * orders // 2, (half + 1) * orders // 2):
            buyer.open("bo", f"po{number}", conversation=number)
            buyer.hear(f"shipped(bo,me,po{number})", number)
        peaks.append(peak_megabytes())
    return peaks[1] - peaks[0]


def measure():
    whole, last, seconds = map(fmean, zip(*map(hidden_limit, SEEDS), strict=True))
    return {
        "Millions of prices and 365 days: share of the best in 300 encounters": whole,
        "The same, in the last 50": last,
        "The same, ms an encounter": 1000 * seconds,
        "Four suppliers: the best one in the last 100 of 400": fmean(map(suppliers, SEEDS)),
        "Forecasts of three replies: the largest error of a mean": max(map(forecast_error, SEEDS)),
        "40,000 orders: MB gained in the second half": in_fresh_process(growth, True),
        "The same, with learning off": in_fresh_process(growth, False),
    }


if __name__ == "__main__":
    show(measure())
