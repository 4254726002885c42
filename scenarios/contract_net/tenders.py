"""The hidden side of the world: what each task would cost each contractor, and who would fail.

Every draw is made in advance, so that all arms meet the same costs, lost bids and luck.
"""

from dataclasses import dataclass

import numpy as np

WORTH = 20
"""Of a finished task to the manager, who pays only then. manager.pl has this and `DAMAGE` too."""
DAMAGE = 5
"""What a failed task costs the manager."""
MARKUP = 2
COSTS = 4, 12
DRIFT = 0.5
RELIABILITIES = 0.5, 1.0
TURNED_RELIABILITY = 0.1


@dataclass(frozen=True)
class Tender:
    """One contractor's position on one task. A manager may see only `name` and the bid."""

    name: str
    cost: int
    reliability: float
    succeeds: bool
    missing: bool

    @property
    def price(self) -> int:
        """What it bids, unless it learns."""
        return self.cost + MARKUP


def profit(price: int, chance: float) -> float:
    """What the manager expects from an award, given the chance of success."""
    return chance * (WORTH - price) - (1 - chance) * DAMAGE


def schedule(
    contractors: int, turncoats: int, tasks: int, missing: float, seed: int
) -> list[list[Tender]]:
    """The tenders for each task. A turncoat turns at some time in the middle half of the run."""
    random = np.random.default_rng(seed)
    levels = random.uniform(*COSTS, contractors)
    honest = random.uniform(*RELIABILITIES, contractors)
    turns = np.full(contractors, np.inf)
    turns[random.permutation(contractors)[:turncoats]] = tasks * random.uniform(
        0.25, 0.75, turncoats
    )
    rounds = []
    for task in range(tasks):
        levels = np.clip(levels + random.normal(0, DRIFT, contractors), *COSTS)
        costs = np.clip(np.rint(levels + random.normal(0, 1, contractors)), *COSTS)
        chances = np.where(task < turns, honest, TURNED_RELIABILITY)
        succeeds = random.random(contractors) < chances
        lost = random.random(contractors) < missing
        rounds.append(
            [
                Tender(
                    f"c{i + 1}", int(costs[i]), float(chances[i]), bool(succeeds[i]), bool(lost[i])
                )
                for i in range(contractors)
            ]
        )
    return rounds
