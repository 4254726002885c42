"""Tuning worlds in which a move matters for the moves that follow it."""

from small_worlds.world import world

DILEMMA = {("c", "c"): 3, ("c", "d"): 0, ("d", "c"): 5, ("d", "d"): 1}


TIT_FOR_TAT_WITHIN = """
pays(c,c,3). pays(c,d,0). pays(d,c,5). pays(d,d,1).
move(c). move(d).
frame(first, [{move(X)}, play(A,B,X), {move(Y)}, answer(B,A,X-Y), then(round(A,B,2))]).
frame(next, round(A,B,N), [{N < 6, M is N+1, move(X)}, play(A,B,X),
                           {move(Y)}, answer(B,A,X-Y), then(round(A,B,M))]).
frame(last, round(A,B,6), [{move(X)}, play(A,B,X), {move(Y)}, answer(B,A,X-Y)]).
utility(Me, answer(_,Me,X-Y), V) :- pays(X,Y,V).
"""


@world(TIT_FOR_TAT_WITHIN)
def tit_for_tat_within(rng):
    """Six rounds of the prisoner's dilemma in one encounter."""

    def play(player, t):
        player.meet("bo")
        total, theirs = 0, "c"
        for turn in range(6):
            mine = player.choose({f"play(me,bo,{m})": m for m in "cd"}, "c" if turn < 5 else "d")
            if mine is None:
                break
            player.hear(f"answer(bo,me,{mine}-{theirs})")
            total, theirs = total + DILEMMA[mine, theirs], mine
        return total

    return play


TIT_FOR_TAT_ACROSS = """
pays(c,c,3). pays(c,d,0). pays(d,c,5). pays(d,d,1).
move(c). move(d).
frame(round, [{move(X)}, play(A,B,X), {move(Y)}, answer(B,A,X-Y)]).
utility(Me, answer(_,Me,X-Y), V) :- pays(X,Y,V).
"""


@world(TIT_FOR_TAT_ACROSS)
def tit_for_tat_across(rng):
    """One round an encounter. The peer repeats what the learner did last time."""
    last = ["c"]

    def play(player, t):
        player.meet("bo")
        mine = player.choose({f"play(me,bo,{m})": m for m in "cd"}, "c")
        if mine is None:
            return 0
        theirs, last[0] = last[0], mine
        player.hear(f"answer(bo,me,{mine}-{theirs})")
        return DILEMMA[mine, theirs]

    return play


WHEN_TO_STOP = """
frame(first, [{between(1,20,X)}, bid(A,B,X), then(bidden(A,B,X,1))]).
frame(take, bidden(A,B,X,_), [accept(B,A,X)]).
frame(wait, bidden(A,B,_,N), [{N < 5, M is N+1}, next(B,A),
                              {between(1,20,Y)}, bid(A,B,Y), then(bidden(A,B,Y,M))]).
utility(Me, accept(Me,_,X), X).
"""


@world(WHEN_TO_STOP)
def when_to_stop(rng):
    """Up to five random bids, and no going back."""
    worth = [0.0]
    for _ in range(5):
        worth.append(sum(max(x, worth[-1]) for x in range(1, 21)) / 20)

    def play(player, t):
        player.meet("bo")
        for left in range(4, -1, -1):
            bid = rng.randint(1, 20)
            player.hear(f"bid(bo,me,{bid})")
            options = {f"accept(me,bo,{bid})": "take"} | ({"next(me,bo)": "wait"} if left else {})
            pick = player.choose(options, "take" if bid >= worth[left] else "wait")
            if pick != "wait":
                break
        return bid if pick else 0

    return play


PATIENCE = """
frame(first, [{between(1,20,X)}, ask(A,B,X), then(asked(A,B,X))]).
frame(buy,  asked(A,B,X), [accept(B,A,X)]).
frame(balk, asked(A,B,X), [too_dear(B,A,X),
                           {between(1,20,Y)}, ask(A,B,Y), then(asked(A,B,Y))]).
utility(Me, accept(Me,_,X), V) :- V is 16 - X.
"""


@world(PATIENCE)
def patience(rng):
    """The seller comes down by 2 each time, to a floor, and now and then leaves."""
    floor = rng.choice([4, 6])

    def play(player, t):
        player.meet("bo")
        price = 14
        for _ in range(30):
            player.hear(f"ask(bo,me,{price})")
            pick = player.choose(
                {f"accept(me,bo,{price})": "buy", f"too_dear(me,bo,{price})": "balk"},
                "buy" if price == floor else "balk",
            )
            if pick != "balk":
                return 16 - price if pick else 0
            if rng.random() < 0.05:
                break
            price = max(floor, price - 2)
        player.hear("stop(bo,me)")
        return 0

    return play


WORTH_ASKING = """
frame(blind,   [buy(A,B), then(bought(A,B))]).
frame(inspect, [inspect(A,B), {member(V,[clean,rusty])}, verdict(B,A,V), then(seen(A,B,V))]).
frame(buy,   seen(A,B,_), [buy(A,B), then(bought(A,B))]).
frame(leave, seen(A,B,_), [leave(A,B)]).
frame(runs,   bought(A,B), [runs(B,A)]).
frame(breaks, bought(A,B), [breaks(B,A)]).
utility(Me, inspect(Me,_), -1).
utility(Me, runs(_,Me), 10).
utility(Me, breaks(_,Me), -10).
"""


@world(WORTH_ASKING)
def worth_asking(rng):
    """An inspection costs 1, and mostly tells a good car from a bad one."""

    def play(player, t):
        player.meet("bo")
        good = rng.random() < 0.55
        pick, cost = player.choose({"buy(me,bo)": "buy", "inspect(me,bo)": "inspect"}, "inspect"), 0
        if pick == "inspect":
            clean, cost = good == (rng.random() < 0.95), 1
            player.hear(f"verdict(bo,me,{'clean' if clean else 'rusty'})")
            pick = player.choose(
                {"buy(me,bo)": "buy", "leave(me,bo)": "leave"}, "buy" if clean else "leave"
            )
        if pick != "buy":
            return -cost
        player.hear("runs(bo,me)" if good else "breaks(bo,me)")
        return (10 if good else -10) - cost

    return play


FOUR_DESKS = """
frame(start, [hello(A,B), then(desk(A,B,1))]).
frame(on,   desk(A,B,N), [{N < 4, M is N+1, form(F)}, file(A,B,F),
                          stamped(B,A,F), then(desk(A,B,M))]).
frame(done, desk(A,B,4), [{form(F)}, file(A,B,F), granted(B,A,F)]).
frame(out,  desk(A,B,_), [file(A,B,F), denied(B,A,F)]).
frame(settle, desk(A,B,_), [settle(A,B)]).
form(a). form(b). form(c).
utility(Me, granted(_,Me,_), 10).
utility(Me, settle(Me,_), 1).
"""


@world(FOUR_DESKS)
def four_desks(rng):
    """The prize lies behind four right answers, and a small sure one tempts at each."""
    right = [rng.choice("abc") for _ in range(4)]

    def play(player, t):
        player.meet("bo")
        if player.choose({"hello(me,bo)": "hello"}, "hello") is None:
            return 0
        for desk, wanted in enumerate(right):
            form = player.choose(
                {f"file(me,bo,{f})": f for f in "abc"} | {"settle(me,bo)": "settle"}, wanted
            )
            if form in (None, "settle"):
                return int(form == "settle")
            if form != wanted:
                player.hear(f"denied(bo,me,{form})")
                return 0
            player.hear(f"{'granted' if desk == 3 else 'stamped'}(bo,me,{form})")
        return 10

    return play


KUHN_POKER = """
:- dynamic card/1.
frame(bluffed, [deal(B,A), bet(A,B), fold(B,A)]).
frame(called,  [deal(B,A), bet(A,B), see(B,A), {between(1,3,C)}, show(B,A,C-2)]).
frame(quiet,   [deal(B,A), check(A,B), check(B,A), {between(1,3,C)}, show(B,A,C-1)]).
frame(raised,  [deal(B,A), check(A,B), bet(B,A), see(A,B), {between(1,3,C)}, show(B,A,C-2)]).
frame(folded,  [deal(B,A), check(A,B), bet(B,A), fold(A,B)]).
utility(Me, deal(_,Me), -1).
utility(Me, fold(_,Me), 2).
utility(Me, show(_,Me,C-Stake), V) :- card(Own), V is 1 + sign(Own-C)*Stake.
"""


@world(KUHN_POKER)
def kuhn_poker(rng):
    """Against a timid peer. The best move depends on a card that only a told fact names."""
    calls, bets = {1: 0, 2: 0.1, 3: 1}, {1: 0.6, 2: 0.1, 3: 1}

    def values(own):
        others = [c for c in (1, 2, 3) if c != own]
        win = {c: 1 if own > c else -1 for c in others}
        bet = sum(calls[c] * 2 * win[c] + 1 - calls[c] for c in others)
        call, fold = sum(bets[c] * 2 * win[c] for c in others), -sum(bets[c] for c in others)
        check = sum((1 - bets[c]) * win[c] for c in others) + max(call, fold)
        return "bet" if bet > check else "check", "call" if call > fold else "fold"

    def play(player, t):
        own, other = rng.sample((1, 2, 3), 2)
        win, (first, second) = (1 if own > other else -1), values(own)
        player.meet("bo", f"card({own})")
        player.hear("deal(bo,me)")
        pick = player.choose({"bet(me,bo)": "bet", "check(me,bo)": "check"}, first)
        if pick is None:
            return -1
        if pick == "bet":
            if rng.random() >= calls[other]:
                player.hear("fold(bo,me)")
                return 1
            player.hear("see(bo,me)")
        elif rng.random() < bets[other]:
            player.hear("bet(bo,me)")
            if player.choose({"see(me,bo)": "call", "fold(me,bo)": "fold"}, second) != "call":
                return -1
        else:
            player.hear("check(bo,me)")
            player.hear(f"show(bo,me,{other}-1)")
            return win
        player.hear(f"show(bo,me,{other}-2)")
        return 2 * win

    return play
