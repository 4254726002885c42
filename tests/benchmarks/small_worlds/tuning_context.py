"""Tuning worlds of one decision, whose worth depends on the peer, the message or the facts."""

import itertools
import math

from small_worlds.world import world

FRESH_IDS = """
:- dynamic due/1.
frame(filled, [{due(Id), terms(T)}, order(A,B,job(Id,T)), shipped(B,A,job(Id,T))]).
frame(missed, [order(A,B,J), missed(B,A,J)]).
terms(cheap). terms(standard). terms(express).
cost(cheap,1). cost(standard,3). cost(express,6).
utility(Me, order(Me,_,job(_,T)), V) :- cost(T,C), V is -C.
utility(Me, shipped(_,Me,_), 10).
"""


@world(FRESH_IDS)
def fresh_ids(rng):
    """Every order has an id that was never seen before."""
    cost = {"cheap": 1, "standard": 3, "express": 6}
    kept = {"al": (0.9, 0.92, 0.95), "bo": (0.3, 0.9, 0.95), "cy": (0.05, 0.2, 0.97)}

    def play(player, t):
        peer, job = rng.choice(list(kept)), f"po{rng.getrandbits(40)}"
        chance = dict(zip(cost, kept[peer], strict=True))
        player.meet(peer, f"due({job})")
        terms = player.choose(
            {f"order(me,{peer},job({job},{x}))": x for x in cost},
            max(cost, key=lambda x: 10 * chance[x] - cost[x]),
        )
        if terms is None:
            return 0
        shipped = rng.random() < chance[terms]
        player.hear(f"{'shipped' if shipped else 'missed'}({peer},me,job({job},{terms}))")
        return 10 * shipped - cost[terms]

    return play


CREDIT = """
frame(repaid,  [borrow(A,B,X), lend(B,A,X), repay(A,B,X)]).
frame(default, [borrow(A,B,X), lend(B,A,X), default(A,B,X)]).
frame(refused, [borrow(A,B,X), refuse(B,A,X)]).
utility(Me, lend(Me,_,X), V) :- V is -X.
utility(Me, repay(_,Me,X), V) :- V is 1.4*X.
"""


@world(CREDIT)
def credit(rng):
    """Each client repays small loans, and defaults on those past a limit of its own."""
    limits = dict(zip(("al", "bo", "cy"), rng.sample([150, 500, 850], 3), strict=True))

    def play(player, t):
        peer, amount = rng.choice(list(limits)), rng.randint(10, 1000)
        chance = 0.02 + 0.96 / (1 + math.exp((amount - limits[peer]) / 25))
        player.meet(peer)
        player.hear(f"borrow({peer},me,{amount})")
        if (
            player.choose(
                {f"lend(me,{peer},{amount})": "lend", f"refuse(me,{peer},{amount})": "no"},
                "lend" if 1.4 * chance > 1 else "no",
            )
            != "lend"
        ):
            return 0
        repaid = rng.random() < chance
        player.hear(f"{'repay' if repaid else 'default'}({peer},me,{amount})")
        return amount * (1.4 * repaid - 1)

    return play


TASTE = """
:- dynamic stock/1, colour/2, size/2.
frame(sold,   [{stock(X)}, pitch(A,B,X), buy(B,A,X)]).
frame(passed, [pitch(A,B,X), pass(B,A,X)]).
utility(Me, buy(_,Me,_), 1).
"""


@world(TASTE)
def taste(rng):
    """The stock is new each time. What the peer likes is in the facts about it, not in its name."""
    colours, sizes = ["red", "green", "blue", "grey"], ["small", "large"]
    likes = dict(zip(("al", "bo"), rng.sample(colours, 2), strict=True))

    def play(player, t):
        peer = rng.choice(list(likes))
        stock = {
            f"item{t}x{n}": (c, rng.choice(sizes)) for n, c in enumerate(rng.sample(colours, 4))
        }
        player.meet(
            peer,
            *(
                fact
                for x, (c, s) in stock.items()
                for fact in (f"stock({x})", f"colour({x},{c})", f"size({x},{s})")
            ),
        )
        item = player.choose(
            {f"pitch(me,{peer},{x})": x for x in stock},
            next(x for x in stock if stock[x][0] == likes[peer]),
        )
        if item is None:
            return 0
        bought = rng.random() < (0.9 if stock[item][0] == likes[peer] else 0.1)
        player.hear(f"{'buy' if bought else 'pass'}({peer},me,{item})")
        return int(bought)

    return play


RARE_WRECK = """
frame(fine,  [{route(R)}, book(A,B,R), arrived(B,A,R)]).
frame(wreck, [book(A,B,R), wrecked(B,A,R)]).
route(coast). route(open_sea).
utility(Me, arrived(_,Me,coast), 2).
utility(Me, arrived(_,Me,open_sea), 3).
utility(Me, wrecked(_,Me,_), -30).
"""


@world(RARE_WRECK)
def rare_wreck(rng):
    """The better route, nine times in ten, is much the worse on average."""

    def play(player, t):
        player.meet("bo")
        route = player.choose({f"book(me,bo,{r})": r for r in ("coast", "open_sea")}, "coast")
        if route is None:
            return 0
        wrecked = route == "open_sea" and rng.random() < 0.1
        player.hear(f"{'wrecked' if wrecked else 'arrived'}(bo,me,{route})")
        return -30 if wrecked else {"coast": 2, "open_sea": 3}[route]

    return play


REWARD_ONLY = """
frame(hand_over, [{style(S)}, brief(A,B,S), report(B,A,S)]).
style(S) :- member(S, [terse, formal, chatty, listed, worked, quoted]).
"""


@world(REWARD_ONLY, late=True)
def reward_only(rng):
    """No utilities: the program gives a reward afterwards, which depends on the value chosen."""
    styles = ["terse", "formal", "chatty", "listed", "worked", "quoted"]
    means = dict(zip(styles, rng.sample([0.2, 0.3, 0.4, 0.4, 0.5, 0.85], 6), strict=True))

    def play(player, t):
        player.meet("bo")
        style = player.choose({f"brief(me,bo,{s})": s for s in styles}, max(styles, key=means.get))
        if style is None:
            return 0
        player.hear(f"report(bo,me,{style})")
        return int(rng.random() < means[style])

    return play


STRANGERS = """
frame(paid,    [apply(A,B,_), admit(B,A), pay(A,B)]).
frame(unpaid,  [apply(A,B,_), admit(B,A), abscond(A,B)]).
frame(refused, [apply(A,B,_), refuse(B,A)]).
utility(Me, admit(Me,_), -6).
utility(Me, pay(_,Me), 10).
"""


@world(STRANGERS)
def strangers(rng):
    """No peer comes twice. Its papers say how far to trust it."""
    kinds = list(itertools.product(("north", "south", "east"), ("new", "known")))
    pays = dict(zip(kinds, rng.sample([0.1, 0.2, 0.35, 0.85, 0.9, 0.95], 6), strict=True))

    def play(player, t):
        peer, kind = f"guest{t}", rng.choice(kinds)
        player.meet(peer)
        player.hear(f"apply({peer},me,papers({kind[0]},{kind[1]}))")
        if (
            player.choose(
                {f"admit(me,{peer})": "admit", f"refuse(me,{peer})": "no"},
                "admit" if pays[kind] > 0.6 else "no",
            )
            != "admit"
        ):
            return 0
        paid = rng.random() < pays[kind]
        player.hear(f"{'pay' if paid else 'abscond'}({peer},me)")
        return 10 * paid - 6

    return play
