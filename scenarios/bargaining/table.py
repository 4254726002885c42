"""One negotiation between two players, each an agent or the name of a strategy."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from inffra import Agent, Step, Term, converse

from .instances import MOVES, Counts, Hand, Instance
from .strategies import STRATEGIES, respond


@dataclass(frozen=True)
class Scripted:
    """A player that follows one of `STRATEGIES`."""

    name: str
    strategy: str


Player = Agent | Scripted


def negotiate(instance: Instance, first: Player, second: Player) -> list[Step]:
    return converse(_seated(first, instance.first), _seated(second, instance.second)).steps


def deal(instance: Instance, steps: Sequence[Step]) -> Counts | None:
    """The first player's share, if they agreed."""
    if not steps or steps[-1].performative != "accept":
        return None
    kept = counts(steps[-1].content)
    return instance.first.rest(kept) if len(steps) % 2 else kept


def brief(agent: Agent, hand: Hand) -> None:
    agent.forget("pool(_)", "values(_,_)")
    agent.tell(f"pool({text(hand.pool)})", f"values({text(hand.values)},{hand.total})")


def text(share: Counts) -> str:
    return f"[{','.join(map(str, share))}]"


@lru_cache(maxsize=4096)
def counts(content: Term) -> Counts:
    return tuple(map(int, content.args))


def _seated(player: Player, hand: Hand) -> "Agent | _Script":
    if isinstance(player, Scripted):
        return _Script(player.name, player.strategy, hand)
    brief(player, hand)
    return player


@dataclass
class _Script:
    """A strategy as an `inffra.Peer`, for one negotiation."""

    name: str
    strategy: str
    hand: Hand
    asks: list[Counts] = field(default_factory=list)

    def open(self, peer: str, goal: str | None = None) -> list[str]:
        ask = respond(STRATEGIES[self.strategy], self.hand, self.asks)
        if ask is None:
            return [f"accept({self.name},{peer},{text(self.asks[-1])})"]
        if len(self.asks) == MOVES - 1:
            return [f"stop({self.name},{peer})"]
        self.asks.append(ask)
        return [f"offer({self.name},{peer},{text(ask)})"]

    def hear(self, step: Step) -> list[str]:
        if step.performative != "offer":
            return []
        self.asks.append(counts(step.content))
        return self.open(step.sender)

    def act(self) -> list[str]:
        return []

    def finished(self) -> bool:
        return True
