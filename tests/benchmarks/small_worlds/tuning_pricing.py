"""Tuning worlds in which the learner names a number."""

import math
from functools import cache

from small_worlds.world import Range, clipped, world


def _pricing(top):
    return f"""
frame(sell,    [{{between(1,{top},P)}}, offer(A,B,P), accept(B,A,P)]).
frame(decline, [offer(A,B,P), reject(B,A,P)]).
utility(Me, accept(_,Me,P), P).
"""


def _sale(player, rng, peer, top, chance, best):
    player.meet(peer)
    price = player.choose(Range(f"offer(me,{peer},{{}})", 1, top), best)
    if price is None:
        return 0
    sold = rng.random() < chance(price)
    player.hear(f"{'accept' if sold else 'reject'}({peer},me,{price})")
    return price * sold


@world(_pricing(50))
def noisy_buyer(rng):
    """The buyer's value is drawn anew each time."""
    low, high = rng.randint(5, 15), rng.randint(35, 48)

    def chance(price):
        return clipped((high - price) / (high - low))

    best = max(range(1, 51), key=lambda price: price * chance(price))
    return lambda player, t: _sale(player, rng, "bo", 50, chance, best)


@world(_pricing(1000))
def hidden_limit(rng):
    """One fixed limit among a thousand prices."""
    limit = rng.randint(300, 800)
    return lambda player, t: _sale(player, rng, "bo", 1000, lambda price: price <= limit, limit)


@world(_pricing(10))
def three_tempers(rng):
    """Each of three buyers has a limit of its own, and one time in ten does the opposite."""
    limits = dict(zip(("al", "bo", "cy"), rng.sample([2, 5, 8], 3), strict=True))

    def play(player, t):
        peer = rng.choice(list(limits))
        limit = limits[peer]
        return _sale(player, rng, peer, 10, lambda price: 0.9 if price <= limit else 0.1, limit)

    return play


@world(_pricing(20))
def drifting_limit(rng):
    """The limit falls, and later rises above where it began."""
    limits = [rng.randint(10, 12), rng.randint(5, 7), rng.randint(16, 18)]

    def play(player, t):
        limit = limits[min(t // 170, 2)]
        return _sale(player, rng, "bo", 20, lambda price: price <= limit, limit)

    return play


SEALED_BID = """
:- dynamic valuation/2.
frame(won,  [auction(A,B,Lot), {between(1,1000000,X)}, bid(B,A,Lot-X), awarded(A,B,Lot-X)]).
frame(lost, [auction(A,B,Lot), {between(1,1000000,X)}, bid(B,A,Lot-X), outbid(A,B,Lot)]).
utility(Me, awarded(_,Me,Lot-X), V) :- valuation(Lot,Worth), V is Worth - X.
"""


@world(SEALED_BID)
def sealed_bid(rng):
    """A first-price auction. The best bid lies halfway from the rival's lowest to the valuation."""
    low, high = rng.randint(50_000, 250_000), rng.randint(650_000, 800_000)

    def play(player, t):
        lot, worth = 7000 + t, rng.randint(300_000, 1_000_000)
        player.meet("bo", f"valuation({lot},{worth})")
        player.hear(f"auction(bo,me,{lot})")
        bid = player.choose(Range(f"bid(me,bo,{lot}-{{}})", 1, 1_000_000), (low + worth) // 2)
        if bid is None:
            return 0
        won = bid > rng.uniform(low, high)
        player.hear(f"awarded(bo,me,{lot}-{bid})" if won else f"outbid(bo,me,{lot})")
        return (worth - bid) * won

    return play


COUNTEROFFER = """
frame(open, [bid(A,B,X), then(bidden(A,B,X))]).
frame(take,    bidden(A,B,X), [accept(B,A,X)]).
frame(counter, bidden(A,B,X), [{between(20,99,Y), Y > X}, ask(B,A,Y), then(asked(A,B,X,Y))]).
frame(agree,  asked(A,B,_,Y), [accept(A,B,Y)]).
frame(insist, asked(A,B,X,_), [insist(A,B,X), accept(B,A,X)]).
frame(leave,  asked(A,B,_,_), [leave(A,B)]).
utility(Me, accept(Me,_,X), X).
utility(Me, accept(_,Me,X), X).
"""


@world(COUNTEROFFER)
def counteroffer(rng):
    """Two buyers would pay a margin over their own bids, and one would not. Some leave if asked."""
    margins = dict(zip(("al", "bo", "cy"), rng.sample([-4, 12, 28], 3), strict=True))

    def chance(peer, bid, price):
        return clipped((bid + margins[peer] + 8 - price) / 8)

    @cache
    def best(peer, bid):
        worth = {"take": bid}
        for price in range(bid + 1, 100):
            agreed = chance(peer, bid, price)
            worth[price] = agreed * price + (1 - agreed) * bid / 2
        return max(worth, key=worth.get)

    def play(player, t):
        peer, bid = rng.choice(list(margins)), rng.randint(20, 60)
        player.meet(peer)
        player.hear(f"bid({peer},me,{bid})")
        take = {f"accept(me,{peer},{bid})": "take"}
        price = player.choose(Range(f"ask(me,{peer},{{}})", bid + 1, 99, take), best(peer, bid))
        if price in (None, "take"):
            return bid if price else 0
        if rng.random() < chance(peer, bid, price):
            player.hear(f"accept({peer},me,{price})")
            return price
        if rng.random() < 0.5:
            player.hear(f"leave({peer},me)")
            return 0
        player.hear(f"insist({peer},me,{bid})")
        return bid if player.choose(take, "take") else 0

    return play


ADVERTISING = """
:- dynamic season/1.
frame(campaign, [{between(1,100,X)}, book(A,B,X), aired(B,A,X)]).
utility(Me, book(Me,_,X), V) :- V is -X.
"""


@world(ADVERTISING, late=True, delay=5)
def advertising(rng):
    """The utilities know the cost. The sales, which level off, are told five encounters later."""
    ceilings = dict(zip(("summer", "winter"), rng.sample([50, 160], 2), strict=True))
    scale = rng.uniform(14, 22)

    def play(player, t):
        season = ("summer", "winter")[t // 25 % 2]
        player.meet("bo", f"season({season})")
        best = round(scale * math.log(ceilings[season] / scale))
        spent = player.choose(Range("book(me,bo,{})", 1, 100), best)
        if spent is None:
            return 0
        player.hear(f"aired(bo,me,{spent})")
        return ceilings[season] * (1 - math.exp(-spent / scale)) * rng.uniform(0.8, 1.2) - spent

    return play
