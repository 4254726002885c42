"""A market of sellers who cheat and change: the experiment that the frames paper calls for.

One buyer meets sellers at random. A job is worth 10, and the buyer offers 4 to 8: to pay first,
to pay after delivery, or through escrow, which is safe and costs 2. Each seller has a hidden
minimum price and a hidden kind (see sellers.py). `oracle_share` is the buyer's reward, as a share
of what a buyer earns who knows all of those.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING, Literal

import numpy as np
from pydantic import Field

from inffra import Agent, Step, converse
from inffra.agent import Settings as AgentSettings
from inffra.simulation.plots import new_figure, plot_band
from inffra.simulation.world import Outcome, Trial
from inffra.validation import Strict

from . import baselines
from .sellers import KINDS, TERMS, Meeting, Seller, schedule

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from inffra.simulation import Result

POINTS = 40


class Settings(Strict):
    buyer: Literal["agent", "bandit", "fixed"] = Field("agent", description="Who buys")
    sellers: int = Field(20, ge=len(KINDS), le=100_000, description="Sellers at any one time")
    encounters: int = Field(10_000, ge=POINTS, le=10_000_000, description="Meetings in a run")
    turnover: int = Field(500, ge=0, description="Encounters between newcomers; 0 for none")
    noise: float = Field(0.0, ge=0, lt=1, description="The chance of refusing a good offer")


@dataclass
class ScriptedSeller:
    """A seller's side of one encounter."""

    meeting: Meeting
    terms: str = ""

    @property
    def name(self) -> str:
        return self.meeting.seller.name

    def hear(self, step: Step) -> list[str]:
        deliver = f"do({self.name},deliver(buyer))"
        if step.performative == "offer" and step.content:
            self.terms = step.content.name
            if not self.meeting.accepts(self.terms, int(step.content.args[0])):
                return [f"reject({self.name},buyer,{step.content})"]
            accept = f"accept({self.name},buyer,{step.content})"
            return [accept, deliver] if self.terms == "pay_after" else [accept]
        if step.performative == "do" and self.terms != "pay_after":
            return [deliver if self.meeting.delivers(self.terms) else f"stop({self.name},buyer)"]
        return []

    def open(self, peer: str, goal: str | None = None) -> list[str]:
        return []

    def act(self) -> list[str]:
        return []

    def finished(self) -> bool:
        return True


def run(trial: Trial[Settings]) -> Outcome:
    settings = trial.settings
    meetings = schedule(
        settings.sellers, settings.encounters, settings.turnover, settings.noise, trial.world_seed
    )
    message_cost = AgentSettings(**trial.agent_settings).message_cost
    starts = np.arange(POINTS) * len(meetings) // POINTS
    ends = [*starts[1:].tolist(), len(meetings)]
    beliefs: dict[str, list[float]] = {}
    transcripts: dict[str, list[Step]] = {}
    if settings.buyer == "agent":
        rewards = _trade(trial, meetings, set(ends), beliefs, transcripts)
    else:
        baseline = baselines.bandit if settings.buyer == "bandit" else baselines.fixed
        rewards = baseline(meetings, message_cost)
    best = baselines.oracle(meetings, message_cost)
    return Outcome(
        {
            "oracle_share": sum(rewards) / sum(best) if sum(best) else np.nan,
            "reward": fmean(rewards),
        },
        {
            "reward": np.add.reduceat(rewards, starts) / (ends - starts),
            "oracle_reward": np.add.reduceat(best, starts) / (ends - starts),
            **beliefs,
        },
        x=ends,
        x_label="encounter",
        transcripts=transcripts,
    )


def _trade(
    trial: Trial[Settings],
    meetings: Sequence[Meeting],
    checkpoints: set[int],
    beliefs: dict[str, list[float]],
    transcripts: dict[str, list[Step]],
) -> list[float]:
    files = trial.folder / "frames.pl", trial.folder / "buyer.pl"
    rewards = []
    recent: dict[str, list[Seller]] = {kind: [] for kind in KINDS}
    with Agent("buyer", *files, seed=trial.agent_seed("buyer"), **trial.agent_settings) as buyer:
        for time, meeting in enumerate(meetings, 1):
            encounter = converse(buyer, ScriptedSeller(meeting))
            rewards.append(encounter.rewards["buyer"])
            if trial.transcripts and encounter.steps:
                transcripts[str(time)] = encounter.steps
            recent[meeting.seller.kind].append(meeting.seller)
            if time in checkpoints:
                trial.progress(time / len(meetings))
                for kind, sellers in recent.items():
                    for terms, chance in _belief(buyer, sellers).items():
                        beliefs.setdefault(f"{kind}_{terms}", []).append(chance)
                    sellers.clear()
    return rewards


def _belief(buyer: Agent, met: Sequence[Seller]) -> dict[str, float]:
    """The buyer's chance that its best offer goes through, over the latest few sellers in `met`."""
    chances: dict[str, list[float]] = {terms: [] for terms in TERMS}
    for seller in list(dict.fromkeys(reversed(met)))[:4]:
        for frame in buyer.consider(seller.name).frames:
            chances[frame.frame].append(frame.choices[0].predictions[0].probability)
    return {terms: fmean(each) if each else np.nan for terms, each in chances.items()}


def draw(result: "Result") -> dict[str, "Figure"]:
    """What the default agent comes to believe of each kind of seller, and what each arm earns."""
    figures = {}
    if "inffra" in result.arms:
        figures["beliefs"], panels = new_figure(1, len(TERMS), sharey=True)
        for terms, axes in zip(TERMS, panels, strict=True):
            for kind in KINDS:
                plot_band(axes, result.curve("inffra", f"{kind}_{terms}"), kind)
            axes.set(title=terms.replace("_", " "), ylim=(0, 1.02))
        panels[0].set_ylabel("believed chance that its best offer goes through")
        figures["beliefs"].legend(*panels[0].get_legend_handles_labels(), loc="outside right upper")
    figures["rewards"], (axes,) = new_figure()
    for arm in result.arms:
        plot_band(axes, result.curve(arm, "reward"), arm)
    plot_band(axes, result.curve(result.arms[0], "oracle_reward"), "oracle", color="black", ls=":")
    axes.set_ylabel("reward per encounter")
    figures["rewards"].legend(loc="outside right upper")
    return figures
