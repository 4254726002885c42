"""Who knows whom, and the Prolog words for sites, links and changes."""

from itertools import product
from typing import NamedTuple

import numpy as np

from inffra import InffraError

from .network import LEVELS, NEUTRAL, Indices

PROFILE = (3, 2, 1, 1, 0, -1, -1, -2, -3)
"""The private ratings that every site gives its acquaintances, in an order drawn once a run."""


class Change(NamedTuple):
    """One site's change to its links, by the number that network.py gives it."""

    site: int
    number: int


class _Steps(dict[str, Change]):
    """The change that each `do` step makes."""

    def __missing__(self, step: str) -> Change:
        raise InffraError(
            f"{step} is not possible in this world. A site can add(Site,Target,Rating), "
            f"modify(Site,Target,Rating) and delete(Site,Target), for its own links to its "
            f"acquaintances, with ratings -3..3"
        )


class Ring:
    """A site knows the four sites on each side of it and the one opposite: among ten, everyone."""

    def __init__(self, size: int) -> None:
        self.size = size
        offsets = sorted({offset % size for offset in (*range(-4, 5), size // 2)} - {0})
        self.targets: Indices = (np.arange(size)[:, None] + offsets) % size
        self.changes = len(offsets) * LEVELS
        """How many numbers the changes of one site take up."""
        self.names = [f"s{site}" for site in range(size)]

        # The ring looks the same from every site, so site 0's neighbourhood serves for all.
        contacts = [0, *sorted({*offsets, *(size - offset for offset in offsets)})]
        around = list(dict.fromkeys([*contacts, *self.targets[contacts].ravel().tolist()]))
        self.contacts = len(contacts)
        self.neighbourhood: Indices = np.array(around)
        """The offsets of a site itself, then of its contacts, then of their acquaintances."""
        place = np.zeros(size, np.intp)
        place[around] = range(len(around))
        self.local_targets: Indices = place[self.targets[around]]
        """The acquaintances of each contact, as places in the neighbourhood."""

        self.steps = _Steps()
        for site, number in product(range(size), range(self.changes)):
            change = Change(site, number)
            for linked in False, True:
                self.steps[f"do({self.names[site]},{self.action(change, linked)})"] = change

    def pair(self, site: int, slot: int) -> str:
        """The two ends of a link, as Prolog arguments."""
        return f"{self.names[site]},{self.names[self.targets.item(site, slot)]}"

    def link(self, site: int, slot: int, level: int) -> str:
        return f"link({self.pair(site, slot)},{level - NEUTRAL})"

    def action(self, change: Change, linked: bool) -> str:
        """The action that makes `change`, where there is a link already or there is none."""
        slot, level = divmod(change.number, LEVELS)
        pair = self.pair(change.site, slot)
        if not level:
            return f"delete({pair})"
        return f"{'modify' if linked else 'add'}({pair},{level - NEUTRAL})"
