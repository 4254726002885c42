"""Tuning worlds of one decision, whose outcome depends on something less obvious."""

import itertools
import math

from small_worlds.world import Range, world

NEWSVENDOR = """
:- dynamic forecast/1.
frame(day, [{between(1,200,N)}, consign(A,B,N), sold(B,A,_Count)]).
utility(Me, consign(Me,_,N), V) :- V is -3*N.
utility(Me, sold(_,Me,Count), V) :- V is 5*Count.
"""


@world(NEWSVENDOR)
def newsvendor(rng):
    """Demand follows the temperature that is forecast. The best stock is its 40% quantile."""
    base, slope = rng.choice([(20, 4), (160, -4)])

    def play(player, t):
        degrees = rng.randint(0, 35)
        mean = base + slope * degrees
        player.meet("bo", f"forecast({degrees})")
        stock = player.choose(Range("consign(me,bo,{})", 1, 200), mean - 3)
        if stock is None:
            return 0
        sold = min(stock, mean + rng.randint(-15, 15))
        player.hear(f"sold(bo,me,{sold})")
        return 5 * sold - 3 * stock

    return play


BAD_SPELLS = """
frame(good,    [{size(S)}, order(A,B,S), fresh(B,A,S)]).
frame(spoiled, [order(A,B,S), spoiled(B,A,S)]).
size(1). size(10).
utility(Me, fresh(_,Me,S), S).
utility(Me, spoiled(_,Me,S), V) :- V is -S.
"""


@world(BAD_SPELLS)
def bad_spells(rng):
    """Each farm has good and bad spells. Its last delivery tells which, however small it was."""
    good = {"al": True, "bo": False}

    def play(player, t):
        peer = rng.choice(list(good))
        player.meet(peer)
        # In a bad spell, the small order costs 0.8 and is the only way to see the spell end.
        size = player.choose({f"order(me,{peer},{s})": s for s in (1, 10)}, 10 if good[peer] else 1)
        if size is None:
            return 0
        good[peer] ^= rng.random() < 0.1
        player.hear(f"{'fresh' if good[peer] else 'spoiled'}({peer},me,{size})")
        return size if good[peer] else -size

    return play


HELPDESK = """
frame(routed, [ticket(A,B,report(Id,_Tags)), {team(T)}, assign(B,A,to(Id,T))]).
team(network). team(billing). team(hardware). team(accounts).
"""


@world(HELPDESK, late=True, delay=2)
def helpdesk(rng):
    """One tag in a list says which team can help. The rating, from 1 to 5, comes later."""
    teams = ["network", "billing", "hardware", "accounts"]
    topics = ["vpn", "refund", "dock", "token", "quota", "licence"]
    owners = dict(zip(topics, rng.sample(teams + teams[:2], 6), strict=True))

    def play(player, t):
        peer, ticket, topic = f"user{rng.randrange(30)}", rng.randrange(10**6), rng.choice(topics)
        tags = rng.sample([topic, rng.choice(["urgent", "again", "mobile"])], 2)
        player.meet(peer)
        player.hear(f"ticket({peer},me,report({ticket},[{','.join(tags)}]))")
        options = {f"assign(me,{peer},to({ticket},{team}))": team for team in teams}
        team = player.choose(options, owners[topic])
        if team is None:
            return 0
        return rng.randint(3, 5) if team == owners[topic] else rng.randint(1, 3)

    return play


EXAGGERATION = """
frame(bought, [offer(A,B,ore(_Claim,Price)), buy(B,A,Price), assay(A,B,_Worth)]).
frame(passed, [offer(A,B,ore(_Claim,Price)), pass(B,A,Price)]).
utility(Me, buy(Me,_,Price), V) :- V is -Price.
utility(Me, assay(_,Me,Worth), Worth).
"""


@world(EXAGGERATION)
def exaggeration(rng):
    """Each miner overstates its ore by a factor of its own. What counts is price against claim."""
    truth = dict(zip(("al", "bo", "cy"), rng.sample([0.45, 0.7, 1], 3), strict=True))

    def play(player, t):
        peer, claim = rng.choice(list(truth)), round(rng.uniform(20, 100), 2)
        price = round(claim * rng.uniform(0.25, 1.15), 2)
        player.meet(peer)
        player.hear(f"offer({peer},me,ore({claim},{price}))")
        options = {f"buy(me,{peer},{price})": True, f"pass(me,{peer},{price})": False}
        if not player.choose(options, claim * truth[peer] > price):
            return 0
        worth = round(claim * truth[peer] * rng.uniform(0.85, 1.15), 2)
        player.hear(f"assay({peer},me,{worth})")
        return worth - price

    return play


MEETINGS = """
:- dynamic free/2.
frame(met,  [{free(Day,Hour)}, invite(A,B,at(Day,Hour)), confirm(B,A,at(Day,Hour))]).
frame(busy, [invite(A,B,Slot), busy(B,A,Slot)]).
wait(mon,0). wait(tue,1). wait(wed,2). wait(thu,3). wait(fri,4).
utility(Me, confirm(_,Me,at(Day,_)), V) :- wait(Day,W), V is 10 - W.
"""


@world(MEETINGS)
def meetings(rng):
    """The free slots differ each time. Each peer has two days off, and four hours that suit it."""
    days = ["mon", "tue", "wed", "thu", "fri"]
    slots = list(itertools.product(days, range(9, 18)))
    habits = {peer: (rng.sample(days, 2), rng.randint(9, 14)) for peer in ("al", "bo")}

    def chance(peer, day, hour):
        days_off, start = habits[peer]
        return 0.9 if day not in days_off and start <= hour < start + 4 else 0.05

    def play(player, t):
        peer, free = rng.choice(list(habits)), rng.sample(slots, 6)
        player.meet(peer, *(f"free({day},{hour})" for day, hour in free))
        options = {f"invite(me,{peer},at({day},{hour}))": (day, hour) for day, hour in free}
        best = max(free, key=lambda slot: chance(peer, *slot) * (10 - days.index(slot[0])))
        slot = player.choose(options, best)
        if slot is None:
            return 0
        day, hour = slot
        met = rng.random() < chance(peer, day, hour)
        player.hear(f"{'confirm' if met else 'busy'}({peer},me,at({day},{hour}))")
        return (10 - days.index(day)) * met

    return play


BOREDOM = """
frame(played,  [tune_in(A,B), {genre(G)}, suggest(B,A,G), play(A,B,G)]).
frame(skipped, [tune_in(A,B), {genre(G)}, suggest(B,A,G), skip(A,B,G)]).
genre(jazz). genre(folk). genre(rock). genre(soul). genre(opera).
utility(Me, play(_,Me,_), 0.00002).
"""


@world(BOREDOM)
def boredom(rng):
    """The listener skips what it was offered last time, so its two favourites should alternate."""
    genres = ["jazz", "folk", "rock", "soul", "opera"]
    ranked = rng.sample(genres, 5)
    liking, last = dict(zip(ranked, (0.9, 0.8, 0.3, 0.2, 0.1), strict=True)), None

    def play(player, t):
        nonlocal last
        player.meet("bo")
        player.hear("tune_in(bo,me)")
        options = {f"suggest(me,bo,{genre})": genre for genre in genres}
        genre = player.choose(options, ranked[last == ranked[0]])
        if genre is None:
            return 0
        played, last = rng.random() < (0.05 if genre == last else liking[genre]), genre
        player.hear(f"{'play' if played else 'skip'}(bo,me,{genre})")
        return 0.00002 * played

    return play


BLOCK_SIZE = """
frame(transfer, [{between(1,5000000,Bytes)}, send(A,B,Bytes), rate(B,A,_PerSecond)]).
utility(Me, rate(_,Me,PerSecond), PerSecond).
"""


@world(BLOCK_SIZE)
def block_size(rng):
    """Throughput, in the billions, peaks at a size near the low end of a huge range."""
    peak = round(10 ** rng.uniform(4.8, 5.7))

    def play(player, t):
        player.meet("bo")
        size = player.choose(Range("send(me,bo,{})", 1, 5_000_000), peak)
        if size is None:
            return 0
        rate = round(4e9 / (size / peak + peak / size) * rng.uniform(0.8, 1.2))
        player.hear(f"rate(bo,me,{rate})")
        return rate

    return play


THERMOSTAT = """
frame(content, [{between(10,30,T)}, set(A,B,T), thanks(B,A)]).
frame(cold,    [set(A,B,_), too_cold(B,A)]).
frame(warm,    [set(A,B,_), too_warm(B,A)]).
utility(Me, thanks(_,Me), 1).
utility(Me, too_cold(_,Me), -0.5).
utility(Me, too_warm(_,Me), -0.5).
"""


@world(THERMOSTAT)
def thermostat(rng):
    """The comfortable band drifts by a degree in ten encounters or more. Complaints point to it."""
    phase, period = rng.uniform(0, math.tau), rng.uniform(380, 480)

    def play(player, t):
        ideal = 20 + 6 * math.sin(phase + math.tau * t / period)
        player.meet("bo")
        degrees = player.choose(Range("set(me,bo,{})", 10, 30), round(ideal))
        if degrees is None:
            return 0
        error = degrees - ideal + rng.uniform(-0.5, 0.5)
        reply = "too_cold" if error < -2.5 else "too_warm" if error > 2.5 else "thanks"
        player.hear(f"{reply}(bo,me)")
        return 1 if reply == "thanks" else -0.5

    return play


CARD_FRAUD = """
:- dynamic last_seen/2.
frame(settled,  [charge(A,B,at(_City,X)), approve(B,A,X), settle(A,B,X)]).
frame(disputed, [charge(A,B,at(_City,X)), approve(B,A,X), dispute(A,B,X)]).
frame(declined, [charge(A,B,at(_City,X)), decline(B,A,X)]).
utility(Me, settle(_,Me,X), V) :- V is 0.1*X.
utility(Me, dispute(_,Me,X), V) :- V is -X.
"""


@world(CARD_FRAUD)
def card_fraud(rng):
    """No city and no card is bad in itself. Fraud is likely where message and fact disagree."""
    cities = ["oslo", "lima", "pune", "cork", "kobe"]

    def play(player, t):
        peer, home, amount = f"card{rng.randrange(200)}", rng.choice(cities), rng.randint(50, 150)
        city = home if rng.random() < 0.7 else rng.choice(cities)
        player.meet(peer, f"last_seen({peer},{home})")
        player.hear(f"charge({peer},me,at({city},{amount}))")
        options = {f"approve(me,{peer},{amount})": True, f"decline(me,{peer},{amount})": False}
        if not player.choose(options, city == home):
            return 0
        fraud = rng.random() < (0.005 if city == home else 0.45)
        player.hear(f"{'dispute' if fraud else 'settle'}({peer},me,{amount})")
        return -amount if fraud else 0.1 * amount

    return play
