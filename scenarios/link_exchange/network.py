"""Links, the visits that they bring, and what those are worth to a site.

    A[i,j] = ((link rating + 4) / 8) / (outdegree[i] + k)      the chance to follow a link
    p      = 1 + Aᵀp                                           visits
    u[i]   = p[i] - 0.15 · p[i] · Σ_j A[i,j] + 0.2 · Σ_j (private rating[i,j] / 3) · p[j]

A site's links are a `Row` with a level for each acquaintance: 0 for no link, else the link's rating
plus 4. A change sets one level, and its number is `slot * LEVELS + level`.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Row = tuple[int, ...]

LEVELS = 8
NEUTRAL = 4
"""The level of a link that is rated 0."""
LEAK = 0.15
"""What a site loses by each visitor who leaves through one of its links."""
SYMPATHY = 0.2 / 3
"""What a visit to another site is worth, for each point of the private rating."""


def changed(row: Row, change: int) -> Row:
    slot, level = divmod(change, LEVELS)
    return (*row[:slot], level, *row[slot + 1 :])


def chances(levels: Indices) -> Floats:
    """The entries of A for rows of levels."""
    k = (levels.shape[-1] + 1) / 2
    result: Floats = levels / (LEVELS * (np.sign(levels).sum(axis=-1, keepdims=True) + k))
    return result


@lru_cache(maxsize=2048)
def leaving(row: Row) -> float:
    """The chance that a visitor follows any of these links."""
    return float(chances(np.array(row)).sum())


@lru_cache(maxsize=2048)
def shifts(row: Row) -> Floats:
    """How each change would shift the site's row of A."""
    touched, level = _changes(len(row))
    after = chances(np.where(touched, level, row))
    result: Floats = after - after[row[0]]  # That change leaves the row as it is.
    return result


@lru_cache
def _changes(slots: int) -> tuple[NDArray[np.bool_], Indices]:
    slot, level = np.divmod(np.arange(slots * LEVELS)[:, None], LEVELS)
    return slot == np.arange(slots), level


@dataclass(slots=True)
class Network:
    """Sites and their links. Keeping G = (I - A)⁻¹ makes each change a rank-one update."""

    targets: Indices
    """The acquaintances of each site."""
    rows: list[Row]
    paths: Floats
    """G: the visits to j that follow from one to i."""
    visits: Floats
    version: int = 0

    @classmethod
    def unlinked(cls, targets: Indices) -> "Network":
        sites, slots = targets.shape
        return cls(targets, [(0,) * slots] * sites, np.eye(sites), np.ones(sites))

    def apply(self, site: int, change: int) -> None:
        """Sherman and Morrison's formula."""
        spread = shifts(self.rows[site])[change] @ self.paths.take(self.targets[site], axis=0)
        spread /= 1 - spread[site]
        self.rows[site] = changed(self.rows[site], change)
        self.visits += self.visits[site] * spread
        self.paths += self.paths[:, site, None] * spread
        self.version += 1

    def copy(self) -> "Network":
        return Network(self.targets, self.rows.copy(), self.paths.copy(), self.visits.copy())

    def part(self, sites: Indices, targets: Indices) -> "Network":
        """`sites` alone, renumbered. It projects exactly any change to a link among them."""
        paths = self.paths.take(sites, axis=0).take(sites, axis=1)
        rows = [self.rows[site] for site in sites.tolist()]
        return Network(targets, rows, paths, self.visits[sites])

    def utilities(self, ratings: Indices) -> Floats:
        """Each site's utility, given everyone's private ratings. Only the observer knows these."""
        kept = 1 - LEAK * np.array([leaving(row) for row in self.rows])
        liked = (ratings * self.visits[self.targets]).sum(axis=1)
        result: Floats = kept * self.visits + SYMPATHY * liked
        return result


def benchmarks(ratings: Indices) -> tuple[float, float]:
    """The average utility of the honest full network, and of the politically correct one.

    `ratings` are those of any one site. All sites are alike, so each has the same visits.
    """

    def average(levels: Indices) -> float:
        out = leaving(tuple(levels.tolist()))
        return float((1 - LEAK * out + SYMPATHY * ratings.sum()) / (1 - out))

    honest = ratings + NEUTRAL
    return average(honest), average(np.where(ratings < 0, 0, honest))
