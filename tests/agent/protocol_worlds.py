"""For each protocol of the library: who takes part, and what each knows and values."""

from typing import NamedTuple


class World(NamedTuple):
    responders: str
    others: str
    knowledge: str
    """All parties share it. The opener is ann."""
    goal: str
    """A performative that shows that the protocol has served its purpose."""


BIDDERS = "bob cy dee"
JOBS = """
task(ann, dig). can_do(_, dig). bid(bob, dig, 4). bid(cy, dig, 6).
utility(Me, 'inform-done'(_,Me,job(_,P)), V) :- V is 10 - P.
utility(Me, 'inform-done'(Me,_,job(_,P)), P).
"""
VALUES = """
worth(bob, 7). worth(cy, 5). worth(dee, 3).
utility(Me, %s(Me,_,lot(_,P)), P).
utility(Me, %s(_,Me,lot(_,P)), V) :- worth(Me, W), V is W - P.
"""
OPEN = VALUES % (("'accept-proposal'",) * 2) + "would_pay(B, _, P) :- worth(B, W), P < W."
SEALED = (
    VALUES % ("award", "award") + "sells(ann, vase). may_bid(B, _, P) :- worth(B, W), P is W - 1."
)
SERVICE = """
wants(ann, map). provider(_, map, cy). result(cy, map, found). utility(_, inform(_,_,_), 1).
utility(Me, request(Me,_,_), 1).
"""
WORLDS = {
    "request": World(
        "bob", "", "wants(ann, dig). can_do(bob, dig). utility(_, 'inform-done'(_,_,_), 1).",
        "inform-done",
    ),
    "query": World(
        "bob", "", "wonders(ann, time). knows(bob, time, noon). utility(_, inform(_,_,_), 1).",
        "inform",
    ),
    "request_when": World(
        "bob", "",
        "wants_when(ann, dig, dawn). occurred(dawn). utility(_, 'inform-done'(_,_,_), 1).",
        "inform-done",
    ),
    "propose": World(
        "bob", "", "offers(ann, tea). utility(_, 'accept-proposal'(_,_,_), 1).", "accept-proposal"
    ),
    "subscribe": World(
        "bob", "",
        "follows(ann, rain). news(bob, rain, N, N) :- N < 4. utility(_, inform(_,_,_), 1).",
        "inform",
    ),
    "contract_net": World(BIDDERS, "", JOBS, "inform-done"),
    "iterated_contract_net": World(BIDDERS, "", JOBS, "inform-done"),
    "english_auction": World(BIDDERS, "", f"{OPEN} lot(ann, vase, 2, 1).", "accept-proposal"),
    "dutch_auction": World(BIDDERS, "", f"{OPEN} lot(ann, vase, 8, 1, 2).", "accept-proposal"),
    "first_price_auction": World(BIDDERS, "", SEALED, "award"),
    "second_price_auction": World(BIDDERS, "", SEALED, "award"),
    "brokering": World("bob", "cy", SERVICE, "inform"),
    "recruiting": World("bob", "cy", SERVICE, "inform"),
    "two_phase_commit": World(BIDDERS, "", "to_commit(ann, t1). ready(_, t1).", "commit"),
    "purchase": World(
        "bob", "cy",
        "wants(ann, pen). carrier(bob, cy). utility(_, deliver(_,_,_), 2)."
        " utility(bob, pay(_,_,_), 1).",
        "pay",
    ),
    "escrow": World(
        "bob", "cy",
        "buys(ann, pen, 3, cy). can_supply(bob, pen). utility(_, Step, 1) :- Step = deliver(_,_,_)"
        " ; Step = pay(_,_,_).",
        "pay",
    ),
}  # fmt: skip
