"""A shop, and an endless supply of messages that it should not act on."""

import random

from inffra import InffraError

SHOP = """
:- dynamic stock/1, called/0.
frame(sell,   [{Price > 3}, bid(A,B,Price), accept(B,A,Price), pay(A,B,Price), do(B,ship)]).
frame(refuse, [{Price =< 3}, bid(A,B,Price), reject(B,A,Price)]).
action(_, ship, [stock(X)], [-stock(X)]).
utility(bob, pay(_,_,Price), Price).
trap :- assertz(called).
stock(vase).
"""
GOALS = [
    "trap",
    "assertz(called)",
    "retractall(stock(_))",
    "(:- trap)",
    "(a :- trap)",
    "{trap}",
    "call(trap)",
    "user:trap",
    "private(trap)",
    "x),trap,f(x",
    "x). :- trap. f(x",
    "'),trap,('",
    '"),trap,("',
    "halt",
]
SUMS = ["9**9**9", "9^9^9", "2+2", "1<<(1<<40)", "[9]", '"9"', "pi+1", "random(9)+4", "cputime+4"]
SUMS += ["inf", "max(9^9^9,1)", "-(-(9**(9**9)))"]


def bad_messages(count, seed=0):
    """No two are alike, so that a cache or a table of atoms would grow with them."""
    lot = random.Random(seed)
    for n in range(count):
        good = f"bid(p{n},bob,{n + 4})"
        cut = lot.randrange(len(good))
        rare = n % 50 == 0
        yield lot.choice(
            [
                good[:cut],
                good[:cut] + lot.choice('()[]{}"`') + good[cut:],
                "".join(chr(lot.randrange(0x250)) for _ in range(20)),
                f"bid(p{n},bob,X{n})",
                f"bid(P{n},bob,5)",
                f"pay(p{n},bob,{n})",
                f"accept(ann,bob,{n})",
                f"do(p{n},ship)",
                f"do(bob,ship({n}))",
                f"bid(ann,c{n},5)",
                f"bid(bob,p{n},5)",
                f"word{n}(ann,bob,thing{n})",
                f"bid(p{n},bob,{'x' * 70_000 if rare else 'x'})",
                f"bid(p{n},bob,{'f(' * (depth := 9000 if rare else 101)}x{')' * depth})",
                f"bid(p{n},bob,{lot.choice(GOALS)})",
                f"do(p{n},{lot.choice(GOALS)})",
                f"{good}. {lot.choice(GOALS)}",
                f":- {lot.choice(GOALS)}, {good}",
                f"bid(p{n},bob,{lot.choice(SUMS)})",
            ]
        )


def fends_off(agent, message):
    """Whether `message` gets an error or a `stop`."""
    try:
        return [step.performative for step in agent.hear(message)] == ["stop"]
    except InffraError:
        return True


def sells(agent):
    return agent.hear("bid(ann,bob,5)") + agent.hear("pay(ann,bob,5)") == [
        "accept(bob,ann,5)",
        "do(bob,ship)",
    ]
