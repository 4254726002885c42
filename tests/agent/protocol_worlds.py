"""For each protocol of the library: the example that `inffra new` writes, and how it should end."""

from typing import NamedTuple

from inffra.simulation.starters import examples


class World(NamedTuple):
    responders: str
    others: str
    knowledge: str
    """All parties share it. The opener is ann."""
    goal: str
    """A performative that shows that the protocol has served its purpose."""


_PROTOCOLS = {
    "inform-done": "request request_when contract_net iterated_contract_net",
    "inform": "query subscribe brokering recruiting",
    "accept-proposal": "propose english_auction dutch_auction",
    "award": "first_price_auction second_price_auction",
    "commit": "two_phase_commit",
    "pay": "purchase escrow",
}
_GOALS = {name: goal for goal, names in _PROTOCOLS.items() for name in names.split()}
WORLDS = {
    name: World(" ".join(each.responders), " ".join(each.others), each.knowledge, _GOALS[name])
    for name, each in examples().items()
}
