"""A frame agent on top of a site's kernel, which tells it what actions are worth."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from inffra import Agent, Step
from inffra.agent import Batch

from .kernel import Kernel
from .network import Floats, Indices, Row
from .ring import Ring

FILES = ("frames.pl", "actions.pl", "abstraction.pl")
_MESSAGE, _UNSEEN = -1, -2


class Negotiator:
    def __init__(
        self, kernel: Kernel, ratings: Indices, ring: Ring, folder: Path, **settings: Any
    ) -> None:
        self._kernel = kernel
        self._ring = ring
        self._told = dict.fromkeys(kernel.contacts, (0,) * len(ratings))
        """The links of each contact, as the agent's knowledge has them."""
        self._codes = np.full(64, _UNSEEN)
        """For each of the agent's words, its change as `Kernel.values` takes it."""
        self.gained = 0.0
        """What the action that the agent is about to hear of has brought."""

        site = kernel.contacts[0]
        files = [folder / name for name in FILES]
        self.agent = Agent(ring.names[site], *files, utility=self._utility, **settings)
        opinions = zip(ring.targets[site], ratings, strict=True)
        self.agent.tell(
            *(f"opinion({ring.names[target]},{rating})" for target, rating in opinions),
            *(
                f"acquainted({ring.pair(contact, slot)})"
                for contact in kernel.contacts
                for slot in range(len(ratings))
            ),
        )

    def brief(self, rows: dict[int, Row]) -> None:
        """Bring the agent's knowledge of some sites' links up to date."""
        gone, new = [], []
        for site, row in rows.items():
            if row != self._told[site]:
                for slot, (before, level) in enumerate(zip(self._told[site], row, strict=True)):
                    if before and before != level:
                        gone.append(self._ring.link(site, slot, before))
                    if level and before != level:
                        new.append(self._ring.link(site, slot, level))
        self.witnessed(rows)
        if gone:
            self.agent.forget(*gone)
        if new:
            self.agent.tell(*new)

    def witnessed(self, rows: dict[int, Row]) -> None:
        """The agent has taken in the actions that led to `rows` by itself."""
        self._told.update(rows)

    def _utility(self, plans: Sequence[Sequence[Step]]) -> Floats | list[list[float]]:
        if not isinstance(plans, Batch):  # One step, which has already happened.
            return [[self.gained if plans[0][0].performative == "do" else 0.0]]
        codes = self._codes.take(plans.words, mode="clip")
        if codes.min() == _UNSEEN:
            self._learn_words(plans)
            codes = self._codes.take(plans.words)
        return self._kernel.values(codes)

    def _learn_words(self, plans: Batch) -> None:
        # The last code stays unseen, and stands for all the words beyond it.
        if (needed := int(plans.words.max()) + 2) > len(self._codes):
            self._codes = np.append(self._codes, np.full(needed, _UNSEEN))
        for word in set(plans.words[self._codes.take(plans.words) == _UNSEEN].tolist()):
            step = plans.step(word)
            self._codes[word] = _MESSAGE
            if step.performative == "do" and step.content:
                site, number = self._ring.change(step.content)
                self._codes[word] = site * self._ring.changes + number
