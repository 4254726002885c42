"""Held-out worlds of trade. Do not read them while tuning a learner."""

from functools import cache

from small_worlds.world import Range, logistic, takes, world

ENGLISH_AUCTION = """
frame(start, [announce(A,B,lot(_Id,_Kind)), then(calling(A,B,10))]).
frame(call,  calling(A,B,P), [going(A,B,P), then(called(A,B,P))]).
frame(out,   called(A,B,_), [withdraw(B,A)]).
frame(in,    called(A,B,P), [bid(B,A,P), then(leading(A,B,P))]).
frame(topped, leading(A,B,P), [{P < 60, Q is P+10}, topped(A,B), then(calling(A,B,Q))]).
frame(won,    leading(A,B,P), [hammer(A,B,P), appraised(A,B,_Worth)]).
utility(Me, hammer(_,Me,P), V) :- V is -P.
utility(Me, appraised(_,Me,Worth), Worth).
"""


@world(ENGLISH_AUCTION)
def english_auction(rng):
    """The price rises by tens. What a kind of lot is worth shows only when one is won."""
    kinds = ["clock", "print", "rug", "vase"]
    worths = dict(zip(kinds, rng.sample([4, 15, 35, 65], 4), strict=True))

    def play(player, t):
        kind = rng.choice(kinds)
        player.meet("bo")
        player.hear(f"announce(bo,me,lot(lot{t},{kind}))")
        for price in range(10, 61, 10):
            player.hear(f"going(bo,me,{price})")
            options = {f"bid(me,bo,{price})": True, "withdraw(me,bo)": False}
            if not player.choose(options, price < worths[kind]):
                return 0
            if price == 60 or rng.random() < 0.3:
                break
            player.hear("topped(bo,me)")
        worth = round(worths[kind] * rng.uniform(0.7, 1.3))
        player.hear(f"hammer(bo,me,{price})")
        player.hear(f"appraised(bo,me,{worth})")
        return worth - price

    return play


TENDERS = """
frame(start, [cfp(A,B), proposals(B,A,Bids), then(tendered(A,B,Bids))]).
frame(award,  tendered(A,B,Bids), [{member(bid(Firm,Price),Bids)},
                                   award(A,B,bid(Firm,Price)), then(awarded(A,B,Firm))]).
frame(cancel, tendered(A,B,_), [cancel(A,B)]).
frame(done,   awarded(A,B,Firm), [done(B,A,Firm)]).
frame(failed, awarded(A,B,Firm), [failure(B,A,Firm)]).
utility(Me, award(Me,_,bid(_,Price)), V) :- V is -Price.
utility(Me, done(_,Me,_), 100).
"""


@world(TENDERS)
def tenders(rng):
    """A broker lists the bids of three firms of six. Those that often fail tend to bid lower."""
    firms = ["acme", "brix", "cogs", "dyno", "elmo", "flux"]
    chances = dict(zip(firms, rng.sample([0.2, 0.3, 0.5, 0.8, 0.95, 0.95], 6), strict=True))

    def play(player, t):
        player.meet("bo")
        if not takes(player, "cfp(me,bo)"):
            return 0
        prices = {f: round(20 * chances[f]) + rng.randint(15, 55) for f in rng.sample(firms, 3)}
        bids = {firm: f"bid({firm},{price})" for firm, price in prices.items()}
        player.hear(f"proposals(bo,me,[{','.join(bids.values())}])")
        gains = {firm: 100 * chances[firm] - prices[firm] for firm in bids} | {"cancel": 0}
        options = {f"award(me,bo,{bid})": firm for firm, bid in bids.items()}
        firm = player.choose(options | {"cancel(me,bo)": "cancel"}, max(gains, key=gains.get))
        if firm in (None, "cancel"):
            return 0
        done = rng.random() < chances[firm]
        player.hear(f"{'done' if done else 'failure'}(bo,me,{firm})")
        return 100 * done - prices[firm]

    return play


BARTER = """
frame(swapped, [want(A,B,X), {worth(Y,_), Y \\== X}, propose(B,A,swap(X,Y)), agree(A,B,swap(X,Y))]).
frame(spurned, [want(A,B,X), {worth(Y,_), Y \\== X}, propose(B,A,swap(X,Y)), reject(A,B)]).
frame(refused, [want(A,B,_), refuse(B,A)]).
worth(clay,2). worth(wood,4). worth(wool,6). worth(salt,8). worth(iron,10).
utility(Me, agree(_,Me,swap(X,Y)), V) :- worth(X,Given), worth(Y,Got), V is Got - Given.
"""


@world(BARTER)
def barter(rng):
    """The learner names what it wants in return. Each peer trades up by a ranking of its own."""
    worths = {"clay": 2, "wood": 4, "wool": 6, "salt": 8, "iron": 10}
    goods = list(worths)
    rankings = {peer: rng.sample(goods, 5) for peer in ("al", "bo")}

    def chance(peer, given, got):
        return 0.9 if rankings[peer].index(given) < rankings[peer].index(got) else 0.1

    def play(player, t):
        peer = rng.choice(list(rankings))
        given = rng.choice(rankings[peer][:3])
        player.meet(peer)
        player.hear(f"want({peer},me,{given})")
        others = [good for good in goods if good != given]
        gains = {y: chance(peer, given, y) * (worths[y] - worths[given]) for y in others}
        gains["refuse"] = 0
        options = {f"propose(me,{peer},swap({given},{good}))": good for good in others}
        got = player.choose(options | {f"refuse(me,{peer})": "refuse"}, max(gains, key=gains.get))
        if got in (None, "refuse"):
            return 0
        agreed = rng.random() < chance(peer, given, got)
        player.hear(f"agree({peer},me,swap({given},{got}))" if agreed else f"reject({peer},me)")
        return agreed * (worths[got] - worths[given])

    return play


DEPOSITS = """
:- dynamic stars/2.
frame(start, [order(A,B), {between(0,10,N), D is 10*N}, deposit(B,A,D), then(asked(A,B,D))]).
frame(balked, asked(A,B,_), [cancel(A,B)]).
frame(paid,   asked(A,B,D), [escrow(A,B,D), ship(B,A,D), {Rest is 100-D}, pay(A,B,Rest)]).
utility(Me, ship(Me,_,Released), V) :- V is Released - 60.
utility(Me, pay(_,Me,X), X).
"""


@world(DEPOSITS)
def deposits(rng):
    """A large deposit puts buyers off. Those with few stars seldom pay the rest, and mind less."""
    trusted_from = rng.choice([3, 4])

    def agrees(trusted, deposit):
        return logistic(((35 if trusted else 85) - deposit) / 10)

    def settles(trusted):
        return 0.95 if trusted else 0.15

    @cache
    def best(trusted):
        def gain(deposit):
            return agrees(trusted, deposit) * (deposit + settles(trusted) * (100 - deposit) - 60)

        return max(range(0, 101, 10), key=gain)

    def play(player, t):
        peer, stars = f"buyer{t}", rng.randint(1, 5)
        trusted = stars >= trusted_from
        player.meet(peer, f"stars({peer},{stars})")
        player.hear(f"order({peer},me)")
        options = {f"deposit(me,{peer},{amount})": amount for amount in range(0, 101, 10)}
        deposit = player.choose(options, best(trusted))
        if deposit is None:
            return 0
        if rng.random() >= agrees(trusted, deposit):
            player.hear(f"cancel({peer},me)")
            return 0
        player.hear(f"escrow({peer},me,{deposit})")
        if not takes(player, f"ship(me,{peer},{deposit})"):
            return 0
        if deposit < 100 and rng.random() >= settles(trusted):
            player.hear(f"stop({peer},me)")
            return deposit - 60
        player.hear(f"pay({peer},me,{100 - deposit})")
        return 40

    return play


MARKDOWNS = """
frame(start, [interested(A,B), then(selling(A,B,31,1))]).
frame(offer, selling(A,B,Last,N), [{Top is Last-1, Low is 4-N, between(Low,Top,P)},
                                   offer(B,A,P), then(offered(A,B,P,N))]).
frame(sold,  offered(A,B,P,_), [accept(A,B,P)]).
frame(lower, offered(A,B,P,N), [{N < 3, M is N+1}, too_high(A,B), then(selling(A,B,P,M))]).
frame(gone,  offered(A,B,_,_), [leave(A,B)]).
utility(Me, accept(_,Me,P), V) :- V is P - 8.
"""


@world(MARKDOWNS)
def markdowns(rng):
    """Up to three falling offers to a buyer whose limit is new each time, and who may leave."""
    low, stays = rng.randint(9, 13), rng.uniform(0.75, 0.9)
    limits = range(low, low + rng.randint(10, 14))

    @cache
    def plan(last, turn):
        """The gain summed over the limits below `last`, and the offer that earns it."""

        def gain(price):
            onward = stays * plan(price, turn + 1)[0] if turn < 3 else 0
            return (price - 8) * sum(price <= limit < last for limit in limits) + onward

        return max((gain(price), price) for price in range(4 - turn, last))

    def play(player, t):
        limit, price = rng.choice(limits), 31
        player.meet("bo")
        player.hear("interested(bo,me)")
        for turn in 1, 2, 3:
            options = Range("offer(me,bo,{})", 4 - turn, price - 1)
            price = player.choose(options, plan(price, turn)[1])
            if price is None:
                return 0
            if price <= limit:
                player.hear(f"accept(bo,me,{price})")
                return price - 8
            if turn == 3 or rng.random() >= stays:
                break
            player.hear("too_high(bo,me)")
        player.hear("leave(bo,me)")
        return 0

    return play


SPOT_MARKET = """
:- dynamic charged/0, empty/0.
frame(start, [tariff(A,B,at(1,P)), then(quoted(A,B,1,P))]).
frame(buy,  quoted(A,B,N,P), [do(B,charge(P)), then(traded(A,B,N))]).
frame(sell, quoted(A,B,N,P), [do(B,discharge(P)), then(traded(A,B,N))]).
frame(hold, quoted(A,B,N,_), [hold(B,A), then(traded(A,B,N))]).
frame(next,  traded(A,B,N), [{N < 4, M is N+1}, tariff(A,B,at(M,P)), then(quoted(A,B,M,P))]).
frame(close, traded(A,B,4), [close(A,B)]).
action(_, charge(_),    [empty],   [-empty, +charged]).
action(_, discharge(_), [charged], [-charged, +empty]).
utility(Me, do(Me,charge(P)), V) :- V is -P.
utility(Me, do(Me,discharge(P)), P).
"""


@world(SPOT_MARKET)
def spot_market(rng):
    """A battery buys and sells over four periods. Prices vary round a daily pattern."""
    means = rng.choice([(12, 30, 16, 38), (24, 12, 38, 22), (12, 20, 28, 40), (30, 22, 12, 36)])
    swings = range(-8, 9)

    def values(period, charged, price):
        trade = (price if charged else -price) + ahead(period + 1, not charged)
        return {"hold": ahead(period + 1, charged), "trade": trade}

    @cache
    def ahead(period, charged):
        if period > 4:
            return 0
        prices = [means[period - 1] + swing for swing in swings]
        return sum(max(values(period, charged, price).values()) for price in prices) / len(prices)

    def play(player, t):
        player.meet("bo", "empty")
        charged, total = False, 0
        for period, mean in enumerate(means, 1):
            price = mean + rng.choice(swings)
            player.hear(f"tariff(bo,me,at({period},{price}))")
            trade = f"do(me,{'discharge' if charged else 'charge'}({price}))"
            worth = values(period, charged, price)
            move = player.choose({trade: "trade", "hold(me,bo)": "hold"}, max(worth, key=worth.get))
            if move is None:
                return total
            if move == "trade":
                charged, total = not charged, total + (price if charged else -price)
        player.hear("close(bo,me)")
        return total

    return play
