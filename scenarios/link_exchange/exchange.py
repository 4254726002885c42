"""The rounds of the link exchange: sites change their own links, and ask each other for more."""

from dataclasses import dataclass

import numpy as np

from inffra import Step, converse
from inffra.simulation.world import Trial

from .kernel import WORTHWHILE, Kernel
from .negotiator import Negotiator
from .network import LEVELS, Network
from .ring import PROFILE, Change, Ring
from .settings import Settings

_INTERRUPTION = 0.25
"""The chance that a bystander acts after a step: about one for each encounter."""


@dataclass(slots=True)
class Meeting:
    """One encounter, as an observer sees it."""

    steps: list[Step]
    changes: list[Change]

    @property
    def swindle(self) -> bool:
        """One party has acted, and the other has stopped where its own part was due."""
        if not self.changes or self.steps[-1].performative != "stop":
            return False
        return self.steps[-1].sender != self.steps[-2].sender


class Exchange:
    """The true network, and the sites that act on it."""

    def __init__(self, trial: Trial[Settings]) -> None:
        settings = self._settings = trial.settings
        self._random, self._interruptions = np.random.default_rng(trial.world_seed).spawn(2)
        ring = self._ring = Ring(settings.sites)
        self.network = Network.unlinked(ring.targets)
        profile = self._random.permutation(PROFILE)[: ring.targets.shape[1]]
        self.ratings = np.tile(profile, (ring.size, 1))
        self.cheats = self._random.permutation(ring.size) < settings.cheaters
        self.kernels = [
            Kernel(site, ratings, ring, self.network, settings, trial.agent_seed(f"kernel {site}"))
            for site, ratings in enumerate(self.ratings)
        ]
        self.negotiators: list[Negotiator] = []
        if settings.agents == "frames":
            for site, kernel in enumerate(self.kernels):
                behind = settings.view == "partial" or settings.interleave
                given = {"partial_view": behind, **trial.agent_settings}
                given["seed"] = trial.agent_seed(site)
                if self.cheats[site]:
                    given["desirability"] = "remaining"
                negotiator = Negotiator(kernel, self.ratings[site], ring, trial.folder, **given)
                negotiator.shirks = self.cheats[site] and settings.cheating == "always"
                self.negotiators.append(negotiator)
        self._round = 0
        self._idle: dict[int, None] = {}
        """The sites that have not yet had their own move in this round, in order."""

    def close(self) -> None:
        for negotiator in self.negotiators:
            negotiator.agent.close()

    def play_round(self) -> list[Meeting]:
        """In a random order, each site makes its best own change and then its best request."""
        self._round += 1
        order = self._random.permutation(self._ring.size).tolist()
        self._idle = dict.fromkeys(order)
        meetings = []
        for site in order:
            if site in self._idle:
                self._act_alone(site)
            if meeting := self._request(site):
                meetings.append(meeting)
        return meetings

    def _act_alone(self, site: int) -> None:
        del self._idle[site]
        kernel = self.kernels[site]
        kernel.reconsider()
        if change := kernel.own_goal():
            self.network.apply(*change)
            kernel.see(site)

    def _request(self, site: int) -> Meeting | None:
        kernel = self.kernels[site]
        goal = kernel.social_goal(self._round)
        if goal is None:
            return None
        kernel.see(goal.site)
        self.kernels[goal.site].see(site)
        if kernel.gain(goal) <= WORTHWHILE:  # It had been planning on stale links.
            return None
        linked = self.network.rows[goal.site][goal.number // LEVELS] > 0
        action = self._ring.action(goal, linked)
        meeting = Meeting([], [])
        (self._negotiate if self.negotiators else self._ask)(meeting, site, goal, action)
        if goal not in meeting.changes:
            kernel.refused(goal, self._round)
        return meeting if meeting.steps else None

    def _ask(self, meeting: Meeting, site: int, goal: Change, action: str) -> None:
        """Without frames, a request is one more goal for its receiver to weigh."""
        a, b = self._ring.names[site], self._ring.names[goal.site]
        self._happen(meeting, (site, goal.site), Step(f"request({a},{b},{action})"))
        rest = [f"reject({b},{a},{action})"]
        if self.kernels[goal.site].gain(goal) > WORTHWHILE:
            rest = [f"accept({b},{a},{action})", f"confirm({a},{b},{action})", f"do({b},{action})"]
        for text in rest:
            self._happen(meeting, (site, goal.site), Step(text))

    def _negotiate(self, meeting: Meeting, site: int, goal: Change, action: str) -> None:
        parties = site, goal.site
        both = opener, responder = self.negotiators[site], self.negotiators[goal.site]

        def on_step(step: Step) -> None:
            if step.performative == "do":
                hearer = goal.site if step.sender == opener.agent.name else site
                change = self._ring.steps[step]
                self.negotiators[hearer].gained = self.kernels[hearer].gain(change)
            self._happen(meeting, parties, step)

        rows = {party: self.network.rows[party] for party in parties}
        for each in both:
            each.brief(rows)
        encounter = converse(opener.agent, responder.agent, action, on_step)
        rows = {party: self.network.rows[party] for party in parties}
        for each in both:
            each.witnessed(rows)
            if encounter.steps:
                each.agent.disclose(sum(encounter.rewards.values()) / 2)

    def _happen(self, meeting: Meeting, parties: tuple[int, int], step: Step) -> None:
        meeting.steps.append(step)
        if step.performative == "do":
            change = self._ring.steps[step]
            meeting.changes.append(change)
            self.network.apply(*change)
            for party in parties:
                self.kernels[party].see(change.site)
        if self._settings.interleave:
            self._interrupt(parties)

    def _interrupt(self, parties: tuple[int, int]) -> None:
        if self._interruptions.random() < _INTERRUPTION:
            bystander = next((site for site in self._idle if site not in parties), None)
            if bystander is not None:
                self._act_alone(bystander)
