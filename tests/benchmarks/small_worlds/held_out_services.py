"""Held-out worlds of services. Do not read them while tuning a learner."""

import itertools
from functools import cache

from small_worlds.world import Range, clipped, takes, world

FEEDS = """
frame(start, [{topic(T)}, subscribe(A,B,T), then(subscribed(A,B,1))]).
frame(issue, subscribed(A,B,N), [{member(K,[lead,noise])}, notify(B,A,K), then(read(A,B,N))]).
frame(renew,  read(A,B,N), [{N < 5, M is N+1}, renew(A,B), then(subscribed(A,B,M))]).
frame(cancel, read(A,B,_), [unsubscribe(A,B)]).
topic(grants). topic(jobs). topic(patents).
utility(Me, subscribe(Me,_,_), -4).
utility(Me, renew(Me,_), -4).
utility(Me, notify(_,Me,lead), 10).
"""


@world(FEEDS)
def feeds(rng):
    """A feed is lively or dead for a whole subscription. One topic is more often lively."""
    topics = ["grants", "jobs", "patents"]
    priors = dict(zip(topics, rng.sample([0.1, 0.3, 0.7], 3), strict=True))
    rates = {True: 0.9, False: 0.08}

    def chance(topic, leads, noises):
        lively, dead = (rate**leads * (1 - rate) ** noises for rate in rates.values())
        belief = priors[topic] * lively / (priors[topic] * lively + (1 - priors[topic]) * dead)
        return belief * rates[True] + (1 - belief) * rates[False]

    @cache
    def renewal(topic, leads, noises):
        if leads + noises == 5:
            return 0
        lead = chance(topic, leads, noises)
        after_lead = 10 + max(0, renewal(topic, leads + 1, noises))
        return lead * after_lead + (1 - lead) * max(0, renewal(topic, leads, noises + 1)) - 4

    def play(player, t):
        player.meet("bo")
        options = {f"subscribe(me,bo,{topic})": topic for topic in topics}
        topic = player.choose(options, max(topics, key=priors.get))
        if topic is None:
            return 0
        rate, leads = rates[rng.random() < priors[topic]], 0
        for issues in range(1, 6):
            lead = rng.random() < rate
            leads += lead
            player.hear(f"notify(bo,me,{'lead' if lead else 'noise'})")
            options = {"unsubscribe(me,bo)": False} | ({"renew(me,bo)": True} if issues < 5 else {})
            if not player.choose(options, renewal(topic, leads, issues - leads) > 0):
                break
        return 10 * leads - 4 * issues

    return play


DEADLINES = """
:- dynamic task/1, pages/2.
frame(start, [{task(Id), between(1,60,Hours)}, delegate(A,B,due(Id,Hours)),
              then(delegated(A,B,Id,Hours))]).
frame(met,    delegated(A,B,Id,Hours), [done(B,A,due(Id,Hours))]).
frame(missed, delegated(A,B,Id,_), [overdue(B,A,Id)]).
utility(Me, done(_,Me,due(_,Hours)), V) :- V is 65 - Hours.
utility(Me, overdue(_,Me,_), -10).
"""


@world(DEADLINES)
def deadlines(rng):
    """A tight deadline is worth more, if it is met. Each worker has its own hours to a page."""
    paces = {"al": rng.uniform(1, 1.5), "bo": rng.uniform(2.4, 3)}

    @cache
    def best(peer, pages):
        def gain(hours):
            return clipped((hours / (paces[peer] * pages) - 0.8) / 0.4) * (75 - hours)

        return max(range(1, 61), key=gain)

    def play(player, t):
        peer, task, pages = rng.choice(list(paces)), f"doc{t}", rng.randint(3, 14)
        player.meet(peer, f"task({task})", f"pages({task},{pages})")
        options = Range(f"delegate(me,{peer},due({task},{{}}))", 1, 60)
        hours = player.choose(options, best(peer, pages))
        if hours is None:
            return 0
        if paces[peer] * pages * rng.uniform(0.8, 1.2) > hours:
            player.hear(f"overdue({peer},me,{task})")
            return -10
        player.hear(f"done({peer},me,due({task},{hours}))")
        return 65 - hours

    return play


LOOKUPS = """
:- dynamic question/2.
frame(start, [{question(Id,Field), source(S,_)}, query(A,B,in(S,Field,Id)),
              then(asked(A,B,Field,Id,[S]))]).
frame(found,   asked(A,B,_,Id,_), [inform(B,A,Id)]).
frame(unknown, asked(A,B,Field,Id,Tried), [unknown(B,A,Id), then(open(A,B,Field,Id,Tried))]).
frame(again, open(A,B,Field,Id,Tried), [{source(S,_), \\+ memberchk(S,Tried)},
                                        query(A,B,in(S,Field,Id)),
                                        then(asked(A,B,Field,Id,[S|Tried]))]).
frame(drop,  open(A,B,_,_,_), [never_mind(A,B)]).
source(cache,1). source(wiki,2). source(archive,3). source(expert,6).
utility(Me, query(Me,_,in(S,_,_)), V) :- source(S,Cost), V is -Cost.
utility(Me, inform(_,Me,_), 10).
"""


@world(LOOKUPS)
def lookups(rng):
    """A mediator asks one source at a time. Each field is covered well by a different one."""
    costs, fields = {"cache": 1, "wiki": 2, "archive": 3, "expert": 6}, ["law", "tax", "health"]
    homes = dict(zip(fields, rng.sample(["cache", "wiki", "archive"], 3), strict=True))

    def chance(field, source):
        return 0.85 if source == "expert" else 0.7 if source == homes[field] else 0.03

    def play(player, t):
        field, question, spent, left = rng.choice(fields), f"q{t}", 0, list(costs)
        player.meet("bo", f"question({question},{field})")
        while True:
            options = {f"query(me,bo,in({each},{field},{question}))": each for each in left}
            if spent:
                options["never_mind(me,bo)"] = "drop"
            useful = [each for each in (homes[field], "expert") if each in left]
            source = player.choose(options, [*useful, "drop"][0])
            if source in (None, "drop"):
                return -spent
            spent += costs[source]
            left.remove(source)
            if rng.random() < chance(field, source):
                player.hear(f"inform(bo,me,{question})")
                return 10 - spent
            player.hear(f"unknown(bo,me,{question})")

    return play


ADMISSION = """
frame(start, [batch(A,B), then(waiting(A,B,4,2))]).
frame(job,  waiting(A,B,Left,Free), [{Left > 0, Free > 0, Rest is Left-1},
                                     request(A,B,Fee), then(requested(A,B,Fee,Rest,Free))]).
frame(over, waiting(A,B,Left,Free), [{Left*Free =:= 0}, bye(A,B)]).
frame(agree,  requested(A,B,Fee,Left,Free), [{Fewer is Free-1}, agree(B,A,Fee),
                                             then(waiting(A,B,Left,Fewer))]).
frame(refuse, requested(A,B,_,Left,Free), [refuse(B,A), then(waiting(A,B,Left,Free))]).
utility(Me, agree(Me,_,Fee), Fee).
"""


@world(ADMISSION)
def admission(rng):
    """Two slots for four jobs. One client sends its dear jobs first, and the other last."""
    rising = [range(low, low + 15) for low in (1, 4, 14, 22)]
    fees = dict(zip(rng.sample(["al", "bo"], 2), (rising, rising[::-1]), strict=True))

    def values(peer, job, free, fee):
        return {True: fee + ahead(peer, job + 1, free - 1), False: ahead(peer, job + 1, free)}

    @cache
    def ahead(peer, job, free):
        if job == 4 or not free:
            return 0
        return sum(max(values(peer, job, free, fee).values()) for fee in fees[peer][job]) / 15

    def play(player, t):
        peer, free, total = rng.choice(list(fees)), 2, 0
        player.meet(peer)
        player.hear(f"batch({peer},me)")
        for job in range(4):
            fee = rng.choice(fees[peer][job])
            player.hear(f"request({peer},me,{fee})")
            worth = values(peer, job, free, fee)
            options = {f"agree(me,{peer},{fee})": True, f"refuse(me,{peer})": False}
            agreed = player.choose(options, max(worth, key=worth.get))
            if agreed is None:
                return total
            free, total = free - agreed, total + fee * agreed
            if not free:
                break
        player.hear(f"bye({peer},me)")
        return total

    return play


REVISIONS = """
frame(start, [commission(A,B), then(writing(A,B,0))]).
frame(draft, writing(A,B,N), [draft(B,A,_Warnings), then(drafted(A,B,N))]).
frame(revise,  drafted(A,B,N), [{N < 2, M is N+1}, revise(A,B), then(writing(A,B,M))]).
frame(publish, drafted(A,B,_), [publish(A,B)]).
"""


@world(REVISIONS, late=True)
def revisions(rng):
    """A draft comes with its count of warnings. Two writers of three halve it when sent back."""
    writers = rng.sample(["al", "bo", "cy"], 3)
    # The third writer only shuffles the words, and a round costs the same.
    diligent, cost = writers[:2], 2

    @cache
    def values(peer, warnings, left):
        worth = {"publish": 12 - warnings}
        if left:
            fewer = warnings // 2 if peer in diligent else warnings
            worth["revise"] = max(values(peer, fewer, left - 1).values()) - cost
        return worth

    def play(player, t):
        peer, warnings = rng.choice(writers), rng.randrange(20)
        warnings = warnings if peer in diligent else warnings // 2
        player.meet(peer)
        if not takes(player, f"commission(me,{peer})"):
            return 0
        for rounds in range(3):
            player.hear(f"draft({peer},me,{warnings})")
            worth = values(peer, warnings, 2 - rounds)
            options = {f"{move}(me,{peer})": move for move in worth}
            move = player.choose(options, max(worth, key=worth.get))
            if move != "revise":
                break
            warnings = warnings // 2 if peer in diligent else warnings
        return (12 - warnings + rng.gauss(0, 1.5) if move else 0) - cost * rounds

    return play


MIGRATION = """
frame(served, [{region(R), encoding(F), mode(M)}, invoke(A,B,with(R,F,M)), response(B,A,_Trace)]).
region(east). region(west). region(north). region(south).
encoding(json). encoding(xml). encoding(binary).
mode(batch). mode(stream).
"""


@world(MIGRATION, late=True, delay=1)
def migration(rng):
    """Three settings each add to a rating that comes later. Midway, the best region degrades."""
    regions = rng.sample(["east", "west", "north", "south"], 4)
    encodings, modes = rng.sample(["json", "xml", "binary"], 3), rng.sample(["batch", "stream"], 2)
    others = dict(zip(encodings + modes, (0.25, 0.1, 0, 0.15, 0), strict=True))
    before = others | dict(zip(regions, (0.5, 0.35, 0.1, 0), strict=True))
    after, change = before | {regions[0]: -0.1}, rng.randint(200, 300)
    settings = itertools.product(sorted(regions), sorted(encodings), sorted(modes))
    options = {f"invoke(me,bo,with({','.join(each)}))": each for each in settings}

    def play(player, t):
        player.meet("bo")
        chosen = player.choose(options, (regions[t >= change], encodings[0], modes[0]))
        if chosen is None:
            return 0
        player.hear(f"response(bo,me,trace{rng.getrandbits(32)})")
        return sum((before if t < change else after)[each] for each in chosen) + rng.gauss(0, 0.15)

    return play
