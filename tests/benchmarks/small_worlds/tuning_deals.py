"""Tuning worlds of trade: packages, quotes, actions, and peers that change or remember."""

import itertools

from small_worlds.world import logistic, takes, world

JOB_OFFER = """
frame(hired,    [{package(P)}, offer(A,B,P), accept(B,A,P)]).
frame(declined, [offer(A,B,P), decline(B,A,P)]).
package(terms(Salary,HomeDays,Car)) :-
    between(40,70,Salary), between(0,4,HomeDays), member(Car,[no,yes]).
utility(Me, accept(_,Me,terms(Salary,HomeDays,Car)), V) :-
    ( Car == yes -> Lease = 6 ; Lease = 0 ),
    V is 85 - Salary - 2*HomeDays - Lease.
"""


@world(JOB_OFFER)
def job_offer(rng):
    """An offer has three attributes. One perk is worth more to the candidate than it costs."""
    (day, car), wanted = rng.choice([(5, 0), (0, 18)]), rng.randint(62, 68)
    packages = list(itertools.product(range(40, 71), range(5), ("no", "yes")))
    options = {"offer(me,bo,terms({},{},{}))".format(*terms): terms for terms in packages}

    def chance(salary, home_days, has_car):
        return logistic((salary + day * home_days + car * (has_car == "yes") - wanted) / 2)

    def profit(salary, home_days, has_car):
        return 85 - salary - 2 * home_days - 6 * (has_car == "yes")

    best = max(packages, key=lambda terms: chance(*terms) * profit(*terms))

    def play(player, t):
        player.meet("bo")
        terms = player.choose(options, best)
        if terms is None:
            return 0
        hired = rng.random() < chance(*terms)
        player.hear("{}(bo,me,terms({},{},{}))".format("accept" if hired else "decline", *terms))
        return profit(*terms) * hired

    return play


CHEAP_QUOTES = """
frame(served, [enquire(A,B), quote(B,A,P), accept(A,B,P), result(B,A)]).
frame(failed, [enquire(A,B), quote(B,A,P), accept(A,B,P), timeout(B,A)]).
frame(passed, [enquire(A,B), quote(B,A,P), reject(A,B,P)]).
utility(Me, accept(Me,_,P), V) :- V is -P.
utility(Me, result(_,Me), 0.008).
"""


@world(CHEAP_QUOTES)
def cheap_quotes(rng):
    """Quotes are tiny decimals. The dear ones are not worth it, and the cheapest mostly fail."""
    honest = rng.uniform(0.003, 0.0045)

    def play(player, t):
        player.meet("bo")
        if not takes(player, "enquire(me,bo)"):
            return 0
        price = round(rng.uniform(0.001, 0.01), 6)
        chance = 0.95 if price > honest else 0.05
        player.hear(f"quote(bo,me,{price})")
        options = {f"accept(me,bo,{price})": True, f"reject(me,bo,{price})": False}
        if not player.choose(options, 0.008 * chance > price):
            return 0
        served = rng.random() < chance
        player.hear("result(bo,me)" if served else "timeout(bo,me)")
        return 0.008 * served - price

    return play


GRUDGES = """
:- dynamic in_stock/1.
frame(supply, [order(A,B,N), do(B,ship(N,_Grade,A)), do(A,pay(N,B))]).
action(_, ship(_,Grade,_), [in_stock(Grade)], [-in_stock(Grade)]).
action(_, pay(_,_), [], []).
cost(prime,3). cost(seconds,1).
utility(Me, do(Me,ship(N,Grade,_)), V) :- cost(Grade,C), V is -N*C.
utility(Me, do(_,pay(N,Me)), V) :- V is 6*N.
"""


@world(GRUDGES)
def grudges(rng):
    """Seconds cost less to ship. Two clients of four then order little on their next two visits."""
    clients = ["al", "bo", "cy", "di"]
    touchy, grudge = rng.sample(clients, 2), dict.fromkeys(clients, 0)
    costs = {"prime": 3, "seconds": 1}

    def play(player, t):
        peer = rng.choice(clients)
        amount = 1 if grudge[peer] else rng.randint(4, 6)
        grudge[peer] = max(0, grudge[peer] - 1)
        player.meet(peer, "in_stock(prime)", "in_stock(seconds)")
        player.hear(f"order({peer},me,{amount})")
        options = {f"do(me,ship({amount},{grade},{peer}))": grade for grade in costs}
        grade = player.choose(options, "prime" if peer in touchy else "seconds")
        if grade != "prime" and peer in touchy:
            grudge[peer] = 2
        if grade is None:
            return 0
        player.hear(f"do({peer},pay({amount},me))")
        return amount * (6 - costs[grade])

    return play


TIPPING = """
frame(tipped,  [order(A,B), serve(B,A,_), tip(A,B)]).
frame(thanked, [order(A,B), serve(B,A,_), thank(A,B)]).
utility(Me, serve(_,Me,hot), 8).
utility(Me, serve(_,Me,cold), 3).
utility(Me, tip(Me,_), -1).
"""


@world(TIPPING)
def tipping(rng):
    """A waiter who was tipped last time mostly serves the food hot."""
    tipped = [False]

    def play(player, t):
        player.meet("bo")
        if not takes(player, "order(me,bo)"):
            return 0
        hot = rng.random() < (0.9 if tipped[0] else 0.2)
        player.hear(f"serve(bo,me,{'hot' if hot else 'cold'})")
        tipped[0] = bool(player.choose({"tip(me,bo)": True, "thank(me,bo)": False}, True))
        return (8 if hot else 3) - tipped[0]

    return play


TURNCOATS = """
:- dynamic needs/1.
frame(prepaid, [{needs(X)}, order(A,B,X), do(A,pay(5,B)), do(B,deliver(X,A))]).
frame(escrow,  [{needs(X)}, escrow(A,B,X), do(B,deliver(X,A)), do(A,pay(8,B))]).
action(_, pay(_,_), [], []).
action(_, deliver(X,_), [needs(X)], [-needs(X)]).
utility(Me, do(Me,pay(P,_)), V) :- V is -P.
utility(Me, do(_,deliver(_,Me)), 10).
"""


@world(TURNCOATS)
def turncoats(rng):
    """Paying first is cheaper than escrow. Two sellers of four turn, and then keep the money."""
    sellers = rng.sample(["al", "bo", "cy", "di"], 4)
    times = 0, rng.randint(100, 180), rng.randint(260, 340), float("inf")
    turns = dict(zip(sellers, times, strict=True))

    def play(player, t):
        peer, part = rng.choice(sellers), rng.choice(["bolts", "nuts", "rivets"])
        honest = t < turns[peer]
        player.meet(peer, f"needs({part})")
        options = {f"{way}(me,{peer},{part})": way for way in ("order", "escrow")}
        way = player.choose(options, "order" if honest else "escrow")
        if way == "escrow":
            player.hear(f"do({peer},deliver({part},me))")
            return 10 - 8 * takes(player, f"do(me,pay(8,{peer}))")
        if way is None or not takes(player, f"do(me,pay(5,{peer}))"):
            return 0
        delivered = rng.random() < (0.97 if honest else 0.15)
        player.hear(f"do({peer},deliver({part},me))" if delivered else f"stop({peer},me)")
        return 10 * delivered - 5

    return play


BUILT = {f"firm{n}": 1900 + n * 37 % 120 for n in range(120)}
UNDERWRITING = """
frame(quiet,   [apply(A,B), cover(B,A), expired(A,B)]).
frame(claimed, [apply(A,B), cover(B,A), claim(A,B,_Loss)]).
frame(refused, [apply(A,B), refuse(B,A)]).
utility(Me, cover(Me,_), 20000).
utility(Me, claim(_,Me,Loss), V) :- V is -Loss.
"""
UNDERWRITING += "".join(f"built({firm},{year}).\n" for firm, year in BUILT.items())
UNDERWRITING += "".join(f"staff({firm},{5 + n * 53 % 90}).\n" for n, firm in enumerate(BUILT))


@world(UNDERWRITING)
def underwriting(rng):
    """120 firms with static facts. A claim costs ten premiums, and comes mostly from old sites."""
    firms, safe_from = list(BUILT), rng.randint(1935, 1965)

    def play(player, t):
        peer = rng.choice(firms)
        safe = BUILT[peer] >= safe_from
        player.meet(peer)
        player.hear(f"apply({peer},me)")
        if not player.choose({f"cover(me,{peer})": True, f"refuse(me,{peer})": False}, safe):
            return 0
        loss = rng.randint(150_000, 250_000) if rng.random() < (0.01 if safe else 0.25) else 0
        player.hear(f"claim({peer},me,{loss})" if loss else f"expired({peer},me)")
        return 20_000 - loss

    return play
