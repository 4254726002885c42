"""A frame agent on top of a site's kernel, which tells it what actions are worth."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from inffra import Agent, Step
from inffra.agent import Batch

from .kernel import Changes, Kernel
from .network import Floats, Indices, Row
from .ring import Ring

FILES = ("frames.pl", "actions.pl", "abstraction.pl")


class Negotiator:
    """Its agent knows the site's own opinions, and the links that it has been briefed on."""

    def __init__(
        self, kernel: Kernel, ratings: Indices, ring: Ring, folder: Path, **settings: Any
    ) -> None:
        self._kernel = kernel
        self._ring = ring
        self._told = dict.fromkeys(kernel.contacts, (0,) * len(ratings))
        """The links of each contact, as the agent's knowledge has them."""
        self.gained = 0.0
        """What the action that the agent is about to hear of has brought."""
        self.shirks = False
        """When it is its turn to act, it does so only if that action itself pays."""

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
        values = np.zeros(plans.shape)
        if actions := plans.actions():
            changes = list(map(self._changes, actions.values()))
            for column, gains in zip(actions, self._kernel.values(changes), strict=True):
                values[:, column] = gains
            if self.shirks and 0 in actions and changes[0][0] == self._kernel.contacts[0]:
                values[:, 1:] = 0
        return values

    def _changes(self, steps: list[str]) -> Changes:
        first = self._ring.steps[steps[0]]
        if len(steps) == 1:
            return first
        known = self._ring.steps
        return first.site, np.array([known[step].number for step in steps])
