"""FIPA's contract net, with contractors whose costs change and whose reliability is hidden.

For each task one manager calls for bids, some of which go missing, and awards at most one. It pays
for a finished task, and bears the damage of a failed one (see tenders.py). `oracle_share` is the
expected profit of its awards, as a share of that of a manager who gets the same bids and knows
each contractor's present reliability. `late_share` is the same over the last 50 tasks.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from statistics import fmean
from typing import TYPE_CHECKING, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from inffra import Agent, Step, converse
from inffra.learning.filters import Floats
from inffra.simulation.plots import new_figure, plot_band
from inffra.simulation.world import Outcome, Trial
from inffra.validation import Strict

from .baselines import Counts, LowestBid
from .tenders import Tender, profit, schedule

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from inffra.simulation import Result

POINTS = 20
LATE = 50


class Settings(Strict):
    manager: Literal["agent", "counts", "lowest"] = Field("agent", description="Who awards")
    bidders: Literal["scripted", "agents"] = Field(
        "scripted", description="Contractors add a fixed markup, or learn what to bid"
    )
    contractors: int = Field(5, ge=1, le=1000, description="Contractors called for each task")
    turncoats: int = Field(2, ge=0, description="Contractors that become unreliable")
    tasks: int = Field(200, ge=POINTS, le=1_000_000, description="Tasks in a run")
    missing: float = Field(0.1, ge=0, le=1, description="The chance that a bid goes missing")
    discount: float = Field(0.995, gt=0, le=1, description="Of all counts, at each task")
    own_discount: float = Field(0.9, gt=0, le=1, description="Of the winner's counts")
    prior: float = Field(0.7, ge=0, le=1, description="The counts' first chance of success")
    prior_weight: float = Field(2.0, gt=0, description="How many awards that is worth")
    optimism: float = Field(0.25, ge=0, description="Standard deviations that the counts add")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.turncoats > self.contractors:
            raise ValueError("turncoats must be at most contractors")
        if self.bidders == "agents" and self.manager != "agent":
            raise ValueError("bidders = 'agents' needs manager = 'agent'")
        return self


@dataclass(frozen=True)
class Round:
    """How one task went: the bids that arrived, and who was awarded it."""

    tenders: Mapping[str, Tender]
    bids: Mapping[str, int]
    winners: Sequence[str]
    steps: Sequence[Step] = ()

    def expected(self, name: str) -> float:
        return profit(self.bids[name], self.tenders[name].reliability)

    def earned(self, name: str) -> float:
        return profit(self.bids[name], self.tenders[name].succeeds)

    def markup(self, name: str) -> int:
        return self.bids[name] - self.tenders[name].cost


@dataclass(frozen=True)
class ScriptedContractor:
    """A contractor's side of one task. If its bid goes missing, the manager hears nothing."""

    tender: Tender

    @property
    def name(self) -> str:
        return self.tender.name

    def hear(self, step: Step) -> list[str]:
        parties, price = f"{self.name},manager", self.tender.price
        if step.performative == "cfp" and not self.tender.missing:
            return [f"propose({parties},{price})"]
        if step.performative == "accept-proposal":
            report = "'inform-done'" if self.tender.succeeds else "failure"
            return [f"{report}({parties},job(haul,{price}))"]
        return []

    def open(self, peer: str, goal: str | None = None) -> list[str]:
        return []

    def act(self) -> list[str]:
        return []

    def finished(self) -> bool:
        return True


def run(trial: Trial[Settings]) -> Outcome:
    settings = trial.settings
    tasks = schedule(
        settings.contractors, settings.turncoats, settings.tasks, settings.missing, trial.world_seed
    )
    rounds = list(_enact(trial, tasks) if settings.manager == "agent" else _award(settings, tasks))
    expected = np.array([sum(map(each.expected, each.winners)) for each in rounds], float)
    best = np.array([max([0.0, *map(each.expected, each.bids)]) for each in rounds])
    markups = [each.markup(name) for each in rounds for name in each.winners]
    starts = np.arange(POINTS) * len(rounds) // POINTS
    ends = np.append(starts[1:], len(rounds))
    talks = {str(task): each.steps for task, each in enumerate(rounds, 1) if each.steps}
    return Outcome(
        {
            "oracle_share": _share(expected, best),
            "late_share": _share(expected[-LATE:], best[-LATE:]),
            "profit": fmean(sum(map(each.earned, each.winners)) for each in rounds),
            "markup": fmean(markups) if markups else np.nan,
            "unawarded": fmean(not each.winners for each in rounds),
            "double_awards": sum(len(each.winners) > 1 for each in rounds),
        },
        {"regret": np.add.reduceat(best - expected, starts) / (ends - starts)},
        x=ends,
        x_label="task",
        transcripts=talks if trial.transcripts else {},
    )


def _share(expected: Floats, best: Floats) -> float:
    return float(expected.sum() / best.sum()) if best.any() else np.nan


def _award(settings: Settings, tasks: Sequence[Sequence[Tender]]) -> Iterator[Round]:
    """The rounds of a manager without frames."""
    manager: LowestBid | Counts = LowestBid()
    if settings.manager == "counts":
        manager = Counts(
            settings.discount,
            settings.own_discount,
            settings.prior,
            settings.prior_weight,
            settings.optimism,
        )
    for task in tasks:
        tenders = {tender.name: tender for tender in task}
        bids = {tender.name: tender.price for tender in task if not tender.missing}
        if winner := manager.choose(bids):
            manager.learn(winner, tenders[winner].succeeds)
        yield Round(tenders, bids, [winner] if winner else [])


def _enact(trial: Trial[Settings], tasks: Sequence[Sequence[Tender]]) -> Iterator[Round]:
    """The rounds of an agent, as read from the steps of each conversation."""
    with ExitStack() as stack:

        def agent(name: str, file: str) -> Agent:
            seed = trial.agent_seed(name)
            return stack.enter_context(
                Agent(name, trial.folder / file, seed=seed, **trial.agent_settings)
            )

        manager = agent("manager", "manager.pl")
        learning = tasks[0] if trial.settings.bidders == "agents" else []
        learners = {each.name: agent(each.name, "contractor.pl") for each in learning}
        for number, task in enumerate(tasks):
            trial.progress(number / len(tasks))
            tenders = {tender.name: tender for tender in task}
            contractors = [_contractor(tender, learners.get(tender.name)) for tender in task]
            on_step = partial(_break_down, tenders, learners)
            steps = converse(manager, contractors, on_step=on_step).steps
            bids = {s.sender: int(str(s.content)) for s in steps if s.performative == "propose"}
            winners = [str(s.receiver) for s in steps if s.performative == "accept-proposal"]
            yield Round(tenders, bids, winners, steps)


def _contractor(tender: Tender, learner: Agent | None) -> Agent | ScriptedContractor:
    """A learner is told its own cost. It sits out a task where its bid would go missing."""
    if learner is None or tender.missing:
        return ScriptedContractor(tender)
    learner.reset_knowledge()
    learner.tell(f"cost({tender.cost})")
    return learner


def _break_down(tenders: Mapping[str, Tender], learners: Mapping[str, Agent], step: Step) -> None:
    """A learner finds out that it will fail only once it has won."""
    name = str(step.receiver)
    if step.performative == "accept-proposal" and name in learners and not tenders[name].succeeds:
        learners[name].tell("breakdown")


def draw(result: "Result") -> dict[str, "Figure"]:
    """How much less each manager expects from a task than the all-knowing one."""
    figure, (axes,) = new_figure()
    for arm in result.arms:
        plot_band(axes, result.curve(arm, "regret"), arm)
    axes.set_ylabel("expected profit lost per task")
    axes.set_ylim(bottom=0)
    figure.legend(loc="outside right upper")
    return {"regret": figure}
