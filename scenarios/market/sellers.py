"""The sellers: hidden kinds and prices, and who is met when."""

from dataclasses import dataclass

import numpy as np

TERMS = ("pay_first", "pay_after", "escrow")
PRICES = range(4, 9)
JOB = 10
FEE = 2

ACCEPTS = {
    "honest": TERMS,
    "wary": ("pay_first", "escrow"),
    "cheat": ("pay_first",),
    "flaky": ("pay_first", "escrow"),
}
DELIVERS = {"honest": 1.0, "wary": 1.0, "cheat": 0.0, "flaky": 0.6}
KINDS = (*ACCEPTS, "turncoat")


@dataclass(frozen=True)
class Seller:
    name: str
    kind: str
    minimum: int


@dataclass(frozen=True)
class Meeting:
    """One encounter, with its luck drawn beforehand so that every arm has the same."""

    seller: Seller
    conduct: str
    """The kind that the seller behaves as today."""
    refuses: bool
    luck: float

    def accepts(self, terms: str, price: int) -> bool:
        return not self.refuses and terms in ACCEPTS[self.conduct] and price >= self.seller.minimum

    def delivers(self, terms: str) -> bool:
        return self.luck < self._reliability(terms)

    def reward(self, terms: str, price: int, message_cost: float) -> float:
        """What the buyer gains by making this offer."""
        if not self.accepts(terms, price):
            return -message_cost
        return JOB * self.delivers(terms) - cost(terms, price) - message_cost

    def informed_offer(self) -> tuple[str, int] | None:
        """The best offer of a buyer who knows the seller's kind and price, but not its luck."""
        price = self.seller.minimum
        gains = {
            terms: JOB * self._reliability(terms) - cost(terms, price)
            for terms in ACCEPTS[self.conduct]
        }
        best = max(gains, key=gains.__getitem__)
        return (best, price) if gains[best] > 0 else None

    def _reliability(self, terms: str) -> float:
        return 1.0 if terms == "escrow" else DELIVERS[self.conduct]


def cost(terms: str, price: int) -> int:
    return price + FEE * (terms == "escrow")


def schedule(
    sellers: int, encounters: int, turnover: int, noise: float, seed: int
) -> list[Meeting]:
    """All the meetings of a run. A newcomer has a new name and price, and takes over a kind."""
    random = np.random.default_rng(seed)
    numbers = iter(random.permutation(sellers + encounters) + 1)  # A name gives nothing away.

    def newcomer(kind: str) -> Seller:
        return Seller(f"seller{next(numbers)}", kind, int(random.choice(PRICES)))

    present = [newcomer(KINDS[index % len(KINDS)]) for index in range(sellers)]
    meetings = []
    for time in range(encounters):
        if turnover and time and time % turnover == 0:
            leaving = random.integers(sellers)
            present[leaving] = newcomer(present[leaving].kind)
        seller = present[random.integers(sellers)]
        conduct = seller.kind
        if conduct == "turncoat":
            conduct = "wary" if time < encounters / 2 else "cheat"
        meetings.append(Meeting(seller, conduct, random.random() < noise, random.random()))
    return meetings
