"""Hand-written ways to bargain. None learns, and each knows only its own hand.

A strategy is given its hand, the number of moves so far, and the shares that it and its peer have
asked for. It returns the share to ask for next. `respond` accepts an offer that is as good.
"""

from collections.abc import Callable, Sequence
from functools import partial

from .instances import MOVES, Counts, Hand

Strategy = Callable[[Hand, int, Sequence[Counts], Sequence[Counts]], Counts]


def respond(strategy: Strategy, hand: Hand, asks: Sequence[Counts]) -> Counts | None:
    """The next ask, or None to accept the last of `asks`, which alternate between the players."""
    move = len(asks)
    own, peers = asks[move % 2 :: 2], asks[1 - move % 2 :: 2]
    ask = strategy(hand, move, own, peers)
    return None if peers and hand.worth(hand.rest(peers[-1])) >= hand.worth(ask) else ask


def _least_above(hand: Hand, level: float) -> Counts:
    """The smallest of the least valuable shares that are worth `level`."""
    enough = (share for share in hand.shares() if hand.worth(share) >= level)
    return min(enough, key=lambda share: (hand.worth(share), sum(share)))


def _by_time(
    exponent: float, hand: Hand, move: int, own: Sequence[Counts], peers: Sequence[Counts]
) -> Counts:
    """Concede as the deadline nears (Faratin, Sierra and Jennings, 1998)."""
    return _least_above(hand, hand.total * (1 - (move / MOVES) ** exponent))


def _micro(hand: Hand, move: int, own: Sequence[Counts], peers: Sequence[Counts]) -> Counts:
    """Go one share down the list for each new ask of the peer's (de Jonge, 2022)."""
    ranked = sorted(hand.shares(), key=lambda share: (-hand.worth(share), -sum(share)))
    return ranked[min(len(set(own)), len(set(peers)), len(ranked) - 1)]


def _tit_for_tat(hand: Hand, move: int, own: Sequence[Counts], peers: Sequence[Counts]) -> Counts:
    """Give up as much as the peer has since its first offer, both by one's own values."""
    offered = [hand.worth(hand.rest(ask)) for ask in peers] or [0]
    return _least_above(hand, hand.total - (max(offered) - offered[0]))


def _rule(hand: Hand, move: int, own: Sequence[Counts], peers: Sequence[Counts]) -> Counts:
    """Concede from 10 tenths to 4, and leave the peer as much as possible of what it asked for."""
    if move == MOVES - 1:
        return _least_above(hand, 1)

    def left(share: Counts) -> tuple[int, int]:
        rest = hand.rest(share)
        return sum(sum(map(min, ask, rest)) for ask in peers), sum(rest)

    level = hand.total * (10 - 6 * move / (MOVES - 2)) / 10
    return max((share for share in hand.shares() if hand.worth(share) >= level), key=left)


OPPONENTS: dict[str, Strategy] = {
    "boulware": partial(_by_time, 4),
    "linear": partial(_by_time, 1),
    "conceder": partial(_by_time, 1 / 4),
    "micro": _micro,
    "tit_for_tat": _tit_for_tat,
}
STRATEGIES: dict[str, Strategy] = {**OPPONENTS, "rule": _rule}
