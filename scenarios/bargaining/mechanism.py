"""The same negotiation in negmas's own mechanism, where the five opponents are negmas's."""

import random
import threading
from typing import Any

from inffra import Agent, Step, Term
from inffra.adapters.negmas import InffraNegotiator

# isort: split
import negmas
from negmas.sao import ResponseType, SAOCallNegotiator, SAOMechanism, SAOResponse, SAOState

from .instances import MOVES, Counts, Hand, Instance
from .strategies import STRATEGIES, respond
from .table import Player, brief, counts, text

_THEIRS = {
    "boulware": negmas.BoulwareTBNegotiator,
    "linear": negmas.LinearTBNegotiator,
    "conceder": negmas.ConcederTBNegotiator,
    "micro": negmas.MiCRONegotiator,
    "tit_for_tat": negmas.NaiveTitForTatNegotiator,
}
_lock = threading.Lock()


def negotiate(instance: Instance, first: Player, second: Player) -> list[Step]:
    mechanism = prepared(instance, first, second)
    with _lock:  # MiCRO draws from Python's one global generator.
        before = random.getstate()
        random.seed(repr(instance))
        try:
            mechanism.run()
        finally:
            random.setstate(before)
    pairs = f"{first.name},{second.name}", f"{second.name},{first.name}"
    asks = _asks(instance.first, mechanism.offers)[: MOVES - 1]  # Nobody hears a tenth offer.
    steps = [f"offer({pairs[move % 2]},{text(ask)})" for move, ask in enumerate(asks)]
    if mechanism.agreement is not None:
        steps.append(f"accept({pairs[len(asks) % 2]},{text(asks[-1])})")
    elif asks:
        steps.append(f"stop({pairs[len(asks) % 2]})")
    return [Step(step) for step in steps]


def prepared(instance: Instance, first: Player, second: Player) -> SAOMechanism:
    """An outcome is the first player's share. Utilities are scaled to 0..1, and no deal is 0."""
    issues = [negmas.make_issue(count + 1) for count in instance.first.pool]
    mechanism = SAOMechanism(issues=issues, n_steps=MOVES, one_offer_per_step=True)
    seats = (first, second, instance.first), (second, first, instance.second)
    for seat, (player, peer, hand) in enumerate(seats):
        weights = [(-value if seat else value) / hand.total for value in hand.values]
        ufun = negmas.AffineUtilityFunction(
            weights, bias=seat, outcome_space=mechanism.outcome_space, reserved_value=0.0
        )
        if isinstance(player, Agent):
            negotiator = _Learner(hand, seat, agent=player, peer=peer.name)
        elif player.strategy in _THEIRS:
            negotiator = _THEIRS[player.strategy]()
        else:
            negotiator = _Script(hand, seat, player.strategy)
        mechanism.add(negotiator, ufun=ufun)
    return mechanism


def _seen_from(seat: int, hand: Hand, share: Counts) -> Counts:
    """Turn an outcome into the share of the player in `seat`, or that back into an outcome."""
    return hand.rest(share) if seat else share


def _asks(hand: Hand, offers: list[Counts]) -> list[Counts]:
    return [_seen_from(move % 2, hand, offer) for move, offer in enumerate(offers)]


class _Learner(InffraNegotiator):
    """The adapter, in the words of frames.pl and player.pl."""

    def __init__(self, hand: Hand, seat: int, **options: Any) -> None:
        super().__init__(**options)
        self.conversation = None
        self._hand, self._seat = hand, seat

    def brief(self) -> None:
        brief(self.agent, self._hand)

    def brief_turn(self, state: SAOState) -> None:
        """The frames count the moves themselves."""

    def content(self, outcome: Counts, own: bool) -> str:
        return text(_seen_from(self._seat if own else 1 - self._seat, self._hand, outcome))

    def outcome(self, content: Term) -> Counts:
        return _seen_from(self._seat, self._hand, counts(content))


class _Script(SAOCallNegotiator):  # type: ignore[misc]
    """One of our strategies that negmas does not have."""

    def __init__(self, hand: Hand, seat: int, strategy: str) -> None:
        super().__init__()
        self._hand, self._seat, self._strategy = hand, seat, STRATEGIES[strategy]
        self._offers: list[Counts] = []

    def __call__(self, state: SAOState, dest: str | None = None) -> SAOResponse:
        if state.current_offer is not None:
            self._offers.append(state.current_offer)
        ask = respond(self._strategy, self._hand, _asks(self._hand, self._offers))
        if ask is None:
            return SAOResponse(ResponseType.ACCEPT_OFFER, state.current_offer)
        self._offers.append(_seen_from(self._seat, self._hand, ask))
        return SAOResponse(ResponseType.REJECT_OFFER, self._offers[-1])
