"""A site's BDI kernel: it projects networks, and keeps a queue of the changes that would pay."""

from collections.abc import Sequence

import numpy as np

from .network import LEAK, LEVELS, SYMPATHY, Floats, Indices, Network, leaving, shifts
from .ring import Change, Ring
from .settings import Settings

WORTHWHILE = 0.001
"""The gain that makes a change a goal."""
PATIENCE = 10
"""The rounds for which a refused request is not repeated."""
_GRAIN = 2.0**-36
"""Gains are rounded to this, so that changes which tie do so on every processor."""

Changes = tuple[int, int | Indices]
"""One step of some plans: who acts, and the number of the change in all plans or in each."""


class Projection:
    """A network as site 0 of it values it, and the networks that are a change away."""

    def __init__(self, network: Network, sympathies: Floats) -> None:
        self.network = network
        self._sympathies = sympathies
        weights = sympathies.copy()
        weights[0] = 1 - LEAK * leaving(network.rows[0])
        self._worth = network.paths.dot(weights).take(network.targets)
        """What a visitor is worth who follows each link, with all the visits that come after."""
        self._worth[0] -= LEAK
        self._gains: dict[int, Floats] = {}
        self._after: dict[tuple[int, int], Projection] = {}

    def gains(self, actor: int) -> Floats:
        """What each change by `actor` would gain."""
        if actor not in self._gains:
            self._gains[actor] = self._score(actor, shifts(self.network.rows[actor]))
        return self._gains[actor]

    def all_gains(self, actors: int) -> Floats:
        """The gains of the first few sites, a row for each."""
        stacked = np.array([shifts(row) for row in self.network.rows[:actors]])
        gains = self._score(np.arange(actors), stacked)
        self._gains.update(enumerate(gains))
        return gains

    def _score(self, actors: int | Indices, shift: Floats) -> Floats:
        """Sherman and Morrison's formula again, for one number of each changed network."""
        network = self.network
        returns = network.paths[network.targets[actors].T, actors].T
        worth = (self._worth[actors].T * (network.visits[actors] / _GRAIN)).T
        gains = (shift @ worth[..., None]) / (1 - shift @ returns[..., None])
        result: Floats = np.rint(gains[..., 0]) * _GRAIN
        return result

    def after(self, actor: int, change: int) -> "Projection":
        if (actor, change) not in self._after:
            network = self.network.copy()
            network.apply(actor, change)
            self._after[actor, change] = Projection(network, self._sympathies)
        return self._after[actor, change]


class Kernel:
    """One site's beliefs and goals. It holds no private ratings but its own.

    It numbers the sites of its neighbourhood from 0, which is itself; its methods take and give
    the world's numbers.
    """

    def __init__(
        self, site: int, ratings: Indices, ring: Ring, truth: Network, settings: Settings, seed: int
    ) -> None:
        self._ring = ring
        self._truth = truth
        self._sites = (site + ring.neighbourhood) % ring.size
        self.contacts: list[int] = self._sites[: ring.contacts].tolist()
        """Itself, and the sites that it knows or that know it."""
        self._place = {contact: place for place, contact in enumerate(self.contacts)}
        self._sympathies = np.zeros(len(self._sites))
        self._sympathies[ring.local_targets[0]] = SYMPATHY * ratings
        self._belief = Network.unlinked(ring.local_targets) if settings.view == "partial" else None
        self._version = -1
        self._projection: Projection
        self._cap = settings.projections
        self._random = np.random.default_rng(seed)
        self._projected = np.zeros((ring.contacts, ring.changes), bool)
        """Under a cap, the changes that it scores in this round."""
        self._silent_until = np.zeros((ring.contacts, ring.changes), int)

    @property
    def present(self) -> Projection:
        """The network as the site believes it to be."""
        network = self._belief or self._truth
        if network.version != self._version:
            self._version = network.version
            seen = self._belief or self._truth.part(self._sites, self._ring.local_targets)
            self._projection = Projection(seen, self._sympathies)
        return self._projection

    def see(self, site: int) -> None:
        """Catch up with the links of a contact."""
        if belief := self._belief:
            place = self._place[site]
            pairs = zip(belief.rows[place], self._truth.rows[site], strict=True)
            for slot, (believed, level) in enumerate(pairs):
                if believed != level:
                    belief.apply(place, slot * LEVELS + level)

    def gain(self, change: Change) -> float:
        return float(self.present.gains(self._place[change.site])[change.number])

    def reconsider(self) -> None:
        """Under a cap, keep the best goals on half of it, and spend the rest on changes by lot."""
        if self._cap is None:
            return
        gains = self._all_gains()
        queue = np.argsort(-gains, axis=None, kind="stable")[: self._cap // 2]
        priority = self._random.random(gains.shape)
        priority.flat[queue[gains.flat[queue] > WORTHWHILE]] = 1
        levels = np.array(self.present.network.rows[: len(gains)])
        np.put_along_axis(priority, np.arange(0, gains.shape[1], LEVELS) + levels, -1, axis=1)
        self._projected.fill(False)
        self._projected.flat[np.argsort(-priority, axis=None)[: self._cap]] = True

    def own_goal(self) -> Change | None:
        """Its best own change, if that is worthwhile."""
        gains = self._noticed(self.present.gains(0), 0)
        best = int(gains.argmax())
        return Change(self.contacts[0], best) if gains[best] > WORTHWHILE else None

    def social_goal(self, now: int) -> Change | None:
        """The best worthwhile change by someone else that has not lately been refused."""
        gains = (self._all_gains() * (self._silent_until <= now))[1:]
        other, best = divmod(int(gains.argmax()), self._ring.changes)
        return Change(self.contacts[1 + other], best) if gains[other, best] > WORTHWHILE else None

    def refused(self, change: Change, now: int) -> None:
        self._silent_until[self._place[change.site], change.number] = now + PATIENCE + 1

    def values(self, plans: Sequence[Changes]) -> list[Floats]:
        """What each change of each plan would gain, after those before it."""
        return self._values(self.present, plans)

    def _values(self, start: Projection, plans: Sequence[Changes]) -> list[Floats]:
        (site, numbers), *later = plans
        actor = self._place[site]
        if isinstance(numbers, int):
            gain = start.gains(actor)[numbers]
            return [gain, *self._values(start.after(actor, numbers), later)] if later else [gain]
        rest = np.empty((len(later), len(numbers)))
        for number in np.unique(numbers).tolist() if later else ():
            rows = numbers == number
            chosen = [(who, each if isinstance(each, int) else each[rows]) for who, each in later]
            gains = self._values(start.after(actor, number), chosen)
            for column, gain in zip(rest, gains, strict=True):
                column[rows] = gain
        return [self._noticed(start.gains(actor), actor)[numbers], *rest]

    def _noticed(self, gains: Floats, actors: int | slice) -> Floats:
        """Among many changes, one that it has no time to project looks worth nothing."""
        return gains if self._cap is None else gains * self._projected[actors]

    def _all_gains(self) -> Floats:
        return self._noticed(self.present.all_gains(len(self.contacts)), slice(None))
