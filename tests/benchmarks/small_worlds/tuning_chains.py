"""Tuning worlds of several decisions in a row."""

from functools import cache

from small_worlds.world import Range, logistic, takes, world

RETRIES = """
frame(start, [call(A,B), then(called(A,B))]).
frame(served, called(A,B), [ok(B,A)]).
frame(failed, called(A,B), [error(B,A,Code), then(failed(A,B,Code))]).
frame(retry,   failed(A,B,_), [retry(A,B), then(called(A,B))]).
frame(renew,   failed(A,B,_), [log_in(A,B), then(called(A,B))]).
frame(abandon, failed(A,B,_), [abandon(A,B)]).
utility(Me, ok(_,Me), 10).
utility(Me, retry(Me,_), -1).
utility(Me, log_in(Me,_), -3).
"""


@world(RETRIES)
def retries(rng):
    """Error codes are numbers without an order. Each calls for a retry, a login or giving up."""
    codes = [401, 403, 409, 429, 500, 503]
    costs = {"retry": 1, "log_in": 3, "abandon": 0}
    cures = dict(zip(codes, rng.sample(2 * list(costs), 6), strict=True))

    def play(player, t):
        player.meet("bo")
        if not takes(player, "call(me,bo)"):
            return 0
        code, served, spent = rng.choice(codes), rng.random() < 0.1, 0
        for _ in range(30):
            if served:
                player.hear("ok(bo,me)")
                return 10 - spent
            player.hear(f"error(bo,me,{code})")
            move = player.choose({f"{move}(me,bo)": move for move in costs}, cures[code])
            if move in (None, "abandon"):
                return -spent
            spent += costs[move]
            served = move == cures[code] and rng.random() < 0.7
        player.hear("stop(bo,me)")
        return -spent

    return play


DIAGNOSIS = """
frame(start, [broken(A,B), then(open(A,B,0))]).
frame(probe, open(A,B,N), [{N < 2, M is N+1, test(T)}, check(B,A,T),
                           {member(R,[yes,no])}, found(A,B,T-R), then(open(A,B,M))]).
frame(fixed,  open(A,B,_), [{part(P)}, replace(B,A,P), works(A,B)]).
frame(missed, open(A,B,_), [{part(P)}, replace(B,A,P), still_broken(A,B)]).
test(noise). test(smell). test(light).
part(belt). part(fuse). part(pump). part(valve).
utility(Me, check(Me,_,_), -1).
utility(Me, replace(Me,_,_), -2).
utility(Me, works(_,Me), 20).
"""


@world(DIAGNOSIS)
def diagnosis(rng):
    """Two tests of three each halve the four faults. Only both answers together name the part."""
    tests, parts = ["noise", "smell", "light"], ["belt", "fuse", "pump", "valve"]
    useful, faults = rng.sample(tests, 2), rng.sample(parts, 4)

    def play(player, t):
        answers = {test: rng.randrange(2) for test in tests}
        fault = faults[2 * answers[useful[0]] + answers[useful[1]]]
        player.meet("bo")
        player.hear("broken(bo,me)")
        repairs = {f"replace(me,bo,{part})": part for part in parts}
        checks = {f"check(me,bo,{test})": test for test in tests}
        for asked, best in enumerate([*useful, fault]):
            move = player.choose(repairs | checks if asked < 2 else repairs, best)
            if move not in tests:
                break
            player.hear(f"found(bo,me,{move}-{'yes' if answers[move] else 'no'})")
        if move is None:
            return -asked
        player.hear("works(bo,me)" if move == fault else "still_broken(bo,me)")
        return 20 * (move == fault) - 2 - asked

    return play


OUTFITTING = """
:- dynamic shelved/1, packed/1.
frame(start, [commission(A,B), then(packing(A,B))]).
frame(pack, packing(A,B), [do(B,pack(_Item)), then(packing(A,B))]).
frame(go,   packing(A,B), [set_off(B,A)]).
action(_, pack(Item), [shelved(Item)], [-shelved(Item), +packed(Item)]).
utility(Me, do(Me,pack(_)), -2).
"""


@world(OUTFITTING, late=True)
def outfitting(rng):
    """Each item costs 2 to pack. The fee, told afterwards, depends on two of them, in any order."""
    items = ["rope", "lamp", "axe", "tent", "stove"]
    needed = rng.sample(items, 2)

    def play(player, t):
        player.meet("bo", *(f"shelved({item})" for item in items))
        player.hear("commission(bo,me)")
        packed = []
        while True:
            options = {f"do(me,pack({item}))": item for item in items if item not in packed}
            missing = [item for item in needed if item not in packed]
            move = player.choose(options | {"set_off(me,bo)": "go"}, [*missing, "go"][0])
            if move is None:
                return -2 * len(packed)
            if move == "go":
                return 20 * (rng.random() < (0.9, 0.3, 0.15)[len(missing)]) - 2 * len(packed)
            packed.append(move)

    return play


ANCHORING = """
frame(start, [{between(5,20,L)}, list_price(A,B,L), then(listed(A,B,L))]).
frame(scared, listed(A,B,_), [leave(B,A)]).
frame(keen,   listed(A,B,L), [best_price(B,A), then(bargaining(A,B,L))]).
frame(sold,   bargaining(A,B,L), [{between(1,L,P)}, final(A,B,P), buy(B,A,P)]).
frame(unsold, bargaining(A,B,L), [{between(1,L,P)}, final(A,B,P), leave(B,A)]).
utility(Me, buy(_,Me,P), P).
"""


@world(ANCHORING)
def anchoring(rng):
    """A high list price raises what the buyer will pay in the end, unless it scares it off."""
    scare, share = rng.uniform(13, 18), rng.uniform(0.55, 0.75)

    def stays(listed):
        return logistic(scare - listed)

    def buys(listed, price):
        return logistic(1.5 * (share * listed - price))

    @cache
    def final(listed):
        return max(range(1, listed + 1), key=lambda price: price * buys(listed, price))

    best = max(range(5, 21), key=lambda x: stays(x) * final(x) * buys(x, final(x)))

    def play(player, t):
        player.meet("bo")
        listed = player.choose(Range("list_price(me,bo,{})", 5, 20), best)
        if listed is None:
            return 0
        if rng.random() < stays(listed):
            player.hear("best_price(bo,me)")
            price = player.choose(Range("final(me,bo,{})", 1, listed), final(listed))
            if price is None:
                return 0
            if rng.random() < buys(listed, price):
                player.hear(f"buy(bo,me,{price})")
                return price
        player.hear("leave(bo,me)")
        return 0

    return play


MAINTENANCE = """
frame(start, [wear(A,B,W), then(gauged(A,B,W,1))]).
frame(run,     gauged(A,B,_,N), [run(B,A), then(worked(A,B,N))]).
frame(service, gauged(A,B,_,N), [service(B,A), then(worked(A,B,N))]).
frame(next,   worked(A,B,N), [{N < 8, M is N+1}, wear(A,B,W), then(gauged(A,B,W,M))]).
frame(seized, worked(A,B,_), [seized(A,B)]).
frame(closed, worked(A,B,8), [closed(A,B)]).
utility(Me, run(Me,_), 300).
utility(Me, service(Me,_), -100).
utility(Me, seized(_,Me), -1500).
"""


@world(MAINTENANCE)
def maintenance(rng):
    """Eight shifts. Running earns and wears the machine, which may seize. A service resets it."""
    limit, growths = rng.randint(4, 7), (1, 2, 3)

    def risk(wear):
        return 0.5 if wear >= limit else 0.01

    @cache
    def values(wear, left):
        """The expected earnings of each move, with `left` shifts to go."""
        if not left:
            return {"none": 0}
        onward = sum(max(values(wear + more, left - 1).values()) for more in growths) / 3
        return {
            "run": 300 - 1500 * risk(wear) + (1 - risk(wear)) * onward,
            "service": max(values(0, left - 1).values()) - 100,
        }

    def play(player, t):
        player.meet("bo")
        wear, total = rng.randint(0, 5), 0
        for left in range(8, 0, -1):
            player.hear(f"wear(bo,me,{wear})")
            worth = values(wear, left)
            options = {f"{move}(me,bo)": move for move in worth}
            move = player.choose(options, max(worth, key=worth.get))
            if move is None:
                return total
            if move == "service":
                wear, total = 0, total - 100
            elif rng.random() < risk(wear):
                player.hear("seized(bo,me)")
                return total + 300 - 1500
            else:
                wear, total = wear + rng.choice(growths), total + 300
        player.hear("closed(bo,me)")
        return total

    return play
