"""Who knows whom, and the Prolog words for sites, links and changes."""

from typing import NamedTuple

import numpy as np

from inffra import InffraError, Step, Term

from .network import LEVELS, NEUTRAL, Indices, Row

PROFILE = (3, 2, 1, 1, 0, -1, -1, -2, -3)
"""The private ratings that every site gives its acquaintances, in an order drawn once a run."""


class Change(NamedTuple):
    """One site's change to its links, by the number that network.py gives it."""

    site: int
    number: int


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

        self._links = {
            (self.names[site], self.names[target]): (site, slot)
            for (site, slot), target in np.ndenumerate(self.targets)
        }
        self._changes: dict[str, Change] = {}

    def pair(self, site: int, slot: int) -> str:
        """The two ends of a link, as Prolog arguments."""
        return f"{self.names[site]},{self.names[self.targets.item(site, slot)]}"

    def link(self, site: int, slot: int, level: int) -> str:
        return f"link({self.pair(site, slot)},{level - NEUTRAL})"

    def action(self, change: Change, row: Row) -> str:
        """The action that makes `change` for a site whose links are `row`."""
        slot, level = divmod(change.number, LEVELS)
        pair = self.pair(change.site, slot)
        if not level:
            return f"delete({pair})"
        return f"{'modify' if row[slot] else 'add'}({pair},{level - NEUTRAL})"

    def change(self, text: str) -> Change:
        """The change that a `do` step makes."""
        if text not in self._changes:
            step = Step(text)
            assert step.content
            self._changes[text] = self._read(step.sender, step.content)
        return self._changes[text]

    def _read(self, actor: str, action: Term) -> Change:
        match action.name, action.args:
            case "delete", (source, target):
                level = 0
            case "add" | "modify", (source, target, rating) if rating in _RATINGS:
                level = int(rating) + NEUTRAL
            case _:
                raise InffraError(
                    f"{action} is no action of this world. It has add(Site,Target,Rating), "
                    f"modify(Site,Target,Rating) and delete(Site,Target), with ratings -3..3"
                )
        if source != actor or (source, target) not in self._links:
            raise InffraError(
                f"{actor} cannot {action}: a site changes only its own links to its acquaintances"
            )
        site, slot = self._links[source, target]
        return Change(site, slot * LEVELS + level)


_RATINGS = {str(level - NEUTRAL) for level in range(1, LEVELS)}
