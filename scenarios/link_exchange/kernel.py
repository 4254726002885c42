"""A site's BDI kernel: it projects networks, and keeps a queue of the changes that would pay."""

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


class Projection:
    """A network as site 0 of it values it, and the networks that are a change away."""

    def __init__(self, network: Network, sympathies: Floats) -> None:
        self.network = network
        self._sympathies = sympathies
        weights = sympathies.copy()
        weights[0] = 1 - LEAK * leaving(network.rows[0])
        self._worth = network.paths @ weights
        """What one more visit to each site would bring, with all the visits that follow."""
        self._gains: dict[int, Floats] = {}
        self._after: dict[tuple[int, int], Projection] = {}

    def gains(self, actor: int) -> Floats:
        """What each change by `actor` would gain."""
        if actor not in self._gains:
            network = self.network
            targets, shift = network.targets[actor], shifts(network.rows[actor])
            worth = self._worth[targets] if actor else self._worth[targets] - LEAK
            gains = shift.dot(worth) / (1 - shift.dot(network.paths[:, actor][targets]))
            self._gains[actor] = np.rint(gains * (network.visits[actor] / _GRAIN)) * _GRAIN
        return self._gains[actor]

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
        gains = self._candidates(self.present, 0)
        best = int(gains.argmax())
        return Change(self.contacts[0], best) if gains[best] > WORTHWHILE else None

    def social_goal(self, now: int) -> Change | None:
        """The best worthwhile change by someone else that has not lately been refused."""
        gains = (self._all_gains() * (self._silent_until <= now))[1:]
        other, best = divmod(int(gains.argmax()), self._ring.changes)
        return Change(self.contacts[1 + other], best) if gains[other, best] > WORTHWHILE else None

    def refused(self, change: Change, now: int) -> None:
        self._silent_until[self._place[change.site], change.number] = now + PATIENCE + 1

    def values(self, plans: Indices) -> Floats:
        """What each change of each plan would gain, after those before it.

        A change is `site * ring.changes + number`, and each column has one actor.
        """
        values = np.empty(plans.shape)
        self._fill(values, plans, self.present)
        return values

    def _fill(self, values: Floats, plans: Indices, start: Projection) -> None:
        site, first = divmod(plans.item(0, 0), self._ring.changes)
        actor, last = self._place[site], plans.shape[1] == 1
        if len(plans) == 1 or (plans[:, 0] == plans[0, 0]).all():
            values[:, 0] = start.gains(actor)[first]
            if not last:
                self._fill(values[:, 1:], plans[:, 1:], start.after(actor, first))
            return
        numbers = plans[:, 0] - site * self._ring.changes
        values[:, 0] = self._candidates(start, actor)[numbers]
        for number in () if last else np.unique(numbers).tolist():
            rows = numbers == number
            later = values[rows, 1:]
            self._fill(later, plans[rows, 1:], start.after(actor, number))
            values[rows, 1:] = later

    def _candidates(self, projection: Projection, actor: int) -> Floats:
        """Among many changes, one that it has no time to project looks worth nothing."""
        gains = projection.gains(actor)
        return gains if self._cap is None else gains * self._projected[actor]

    def _all_gains(self) -> Floats:
        present = self.present
        return np.array([self._candidates(present, actor) for actor in range(len(self.contacts))])
