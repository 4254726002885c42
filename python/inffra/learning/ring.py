"""Who is whose neighbour in a ring of agents, and what follows: their states and their M."""

from math import prod

import numpy as np

from inffra.errors import SettingError
from inffra.learning.filters import Filter, Floats
from inffra.learning.streams import Shape
from inffra.learning.tabular import Indices


def check_ring(agents: int, neighbours: int) -> None:
    """Refuse a number of neighbours that a ring of this size does not have."""
    if not 1 <= neighbours <= agents:
        raise SettingError(
            f"neighbours = {neighbours}, but there are {agents} agents. "
            f"An agent is one of its own neighbours, so choose from 1 to {agents}"
        )


class Ring:
    """Agent i's neighbours are i, i+1, and so on round the ring. Agents are the last axis."""

    def __init__(self, agents: int, neighbours: int) -> None:
        check_ring(agents, neighbours)
        self.agents, self.neighbours = agents, neighbours
        self.members = np.add.outer(np.arange(neighbours), np.arange(agents)) % agents
        """Column i lists agent i's neighbours."""

    def mean(self, values: Floats, agents: slice = slice(None)) -> Floats:
        """The mean over each agent's neighbours."""
        totals: Floats = values.take(self.members[:, agents], axis=-1).sum(axis=-2)
        return totals / self.neighbours

    def filter_in_turn(self, filter: Filter, rewards: Floats, latest: Floats) -> Floats:
        """Filter agent by agent, M being the mean of the neighbours' latest filtered rewards."""
        latest, means = latest.copy(), np.zeros_like(latest)
        # An agent reads an earlier one only round the end of the ring, at least this far back.
        # So this many in a row can be filtered at once.
        stretch = self.agents - self.neighbours + 1
        for start in range(0, self.agents, stretch):
            turn = slice(start, start + stretch)
            means[..., turn] = self.mean(latest, turn)
            latest[..., turn] = filter(rewards, means)[..., turn]
        return latest


class States:
    """Gives a number below `count` to each combination of neighbours' actions that an agent sees.

    `sightings` bounds the calls. With many neighbours most combinations cannot occur in that time,
    so they are numbered as they turn up, and a table by state stays small.
    """

    def __init__(self, ring: Ring, shape: Shape, *, actions: int, sightings: int) -> None:
        self._members, self._actions = ring.members, actions
        combinations = actions**ring.neighbours
        self.count = min(combinations, sightings)
        self._seen: list[dict[bytes, int]] = (
            [{} for _ in range(prod(shape))] if combinations > sightings else []
        )

    def __call__(self, actions: Indices) -> Indices:
        if not self._seen:
            places = self._actions ** np.arange(len(self._members))[:, None]
            numbers: Indices = (places * actions.take(self._members, axis=-1)).sum(axis=-2)
            return numbers
        views = actions.astype(np.uint8).take(self._members.T, axis=-1)
        rows = zip(self._seen, views.reshape(len(self._seen), -1), strict=True)
        found = [seen.setdefault(view.tobytes(), len(seen)) for seen, view in rows]
        return np.reshape(found, actions.shape)
