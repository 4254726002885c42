"""The world of a scenario without Python: agents meet in pairs, and all see every action."""

import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import permutations
from pathlib import Path

import numpy as np
from pydantic import Field

from inffra import agent
from inffra.agent import Agent, Encounter, converse
from inffra.errors import MessageError
from inffra.files import read_text
from inffra.reasoner import Step, Term
from inffra.simulation.statistics import Vector
from inffra.simulation.tables import Key, Mistake
from inffra.simulation.world import Outcome, Trial
from inffra.validation import Strict, unknown

_CURVE_POINTS = 30


class Member(agent.Settings):
    """An agent's own files, and the settings in which it differs from the others."""

    files: list[str] = []
    memory: str | None = None


class Meeting(Strict):
    """A kind of encounter. A side that is left out may be anyone."""

    opener: str | None = None
    responder: str | None = None
    goals: list[str] = []
    weight: float = Field(default=1, gt=0)


class Settings(Strict):
    files: list[str] = Field([], description="The Prolog files that every agent loads")
    encounters: int = Field(500, ge=1, description="Encounters in a run")
    reset_every: int = Field(
        0, ge=0, description="Restore the files' facts after so many encounters; 0 is never"
    )
    agents: dict[str, Member] = Field({}, description="Each agent's own files and settings")
    meetings: list[Meeting] = Field([Meeting()], min_length=1, description="Who opens to whom")


def check(settings: Settings) -> dict[Key, str]:
    """Raise a `Mistake` if the parts do not fit together. Give the files to load, by key."""
    if len(settings.agents) < 2:
        raise Mistake("name at least two agents, as tables like [agents.ann]", ("agents",))
    for index, meeting in enumerate(settings.meetings):
        for side, name in (("opener", meeting.opener), ("responder", meeting.responder)):
            if name is not None and name not in settings.agents:
                raise Mistake(unknown("agent", name, settings.agents), ("meetings", index, side))
        if not _pairs(meeting, settings):
            raise Mistake("an agent cannot meet itself", ("meetings", index))
        for place, goal in enumerate(meeting.goals):
            try:
                Term.read(goal)
            except MessageError as error:
                raise Mistake(error, ("meetings", index, "goals", place)) from None
    files: dict[Key, str] = {("files", index): file for index, file in enumerate(settings.files)}
    for name, member in settings.agents.items():
        if not settings.files and not member.files:
            raise Mistake(f'{name} has no frames. Add files = ["frames.pl"]', ("agents", name))
        files |= {("agents", name, "files", i): file for i, file in enumerate(member.files)}
        if member.memory:
            files["agents", name, "memory"] = member.memory
    return files


def run(trial: Trial[Settings]) -> Outcome:
    settings = trial.settings
    tally = _Tally(list(settings.agents), settings.encounters)
    transcripts: dict[str, Sequence[Step]] = {}
    with ExitStack() as stack:
        agents = {name: stack.enter_context(_agent(name, trial)) for name in settings.agents}
        for index, (opener, responder, goal) in enumerate(_schedule(settings, trial.world_seed)):
            if settings.reset_every and index and index % settings.reset_every == 0:
                for each in agents.values():
                    each.reset_knowledge()
            encounter = _meet(agents, opener, responder, goal)
            tally.add(index, encounter)
            if trial.transcripts and encounter.steps:
                transcripts[str(index + 1)] = encounter.steps
            trial.progress(index / settings.encounters)
        memories = _memories(agents) if trial.transcripts else {}
    x, curves = tally.curves()
    return Outcome(tally.metrics(), curves, x, "encounter", transcripts, memories)


def _agent(name: str, trial: Trial[Settings]) -> Agent:
    member = trial.settings.agents[name]
    own = {key: getattr(member, key) for key in member.model_fields_set - {"files", "memory"}}
    return Agent(
        name,
        *(trial.folder / file for file in [*trial.settings.files, *member.files]),
        seed=trial.agent_seed(name),
        memory=trial.folder / member.memory if member.memory else None,
        **{**trial.agent_settings, **own},
    )


def _pairs(meeting: Meeting, settings: Settings) -> list[tuple[str, str]]:
    return [
        (opener, responder)
        for opener, responder in permutations(settings.agents, 2)
        if meeting.opener in (None, opener) and meeting.responder in (None, responder)
    ]


def _schedule(settings: Settings, seed: int) -> Iterator[tuple[str, str, str | None]]:
    random = np.random.default_rng(seed)
    weights = np.array([meeting.weight for meeting in settings.meetings], float)
    pairs = [_pairs(meeting, settings) for meeting in settings.meetings]
    for _ in range(settings.encounters):
        kind = random.choice(len(weights), p=weights / weights.sum())
        goals = settings.meetings[kind].goals
        opener, responder = pairs[kind][random.integers(len(pairs[kind]))]
        yield opener, responder, goals[random.integers(len(goals))] if goals else None


def _meet(agents: Mapping[str, Agent], opener: str, responder: str, goal: str | None) -> Encounter:
    encounter = converse(agents[opener], agents[responder], goal=goal)
    actions = [step for step in encounter.steps if step.performative == "do"]
    mean_reward = sum(encounter.rewards.values()) / 2
    for name, each in agents.items():
        if name not in (opener, responder):
            for action in actions:
                each.observe(action)
        elif encounter.steps:
            each.disclose(mean_reward)
    return encounter


def _memories(agents: Mapping[str, Agent]) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        memories = {}
        for number, (name, each) in enumerate(agents.items()):
            each.save(file := Path(scratch, f"{number}.pl"))
            memories[f"{name}.memory.pl"] = read_text(file)
    return memories


class _Tally:
    """Sums over stretches of a run, so that its size does not grow with the run's length."""

    def __init__(self, names: Sequence[str], encounters: int) -> None:
        self._encounters = encounters
        self._points = min(_CURVE_POINTS, encounters)
        series = ["reward", *(f"reward_{name}" for name in names), "steps", "stop_rate"]
        self._sums = {name: np.zeros((2, self._points)) for name in series}

    def add(self, index: int, encounter: Encounter) -> None:
        values = {f"reward_{name}": reward for name, reward in encounter.rewards.items()}
        values["reward"] = sum(encounter.rewards.values()) / 2
        values["steps"] = len(encounter.steps)
        values["stop_rate"] = any(step.performative == "stop" for step in encounter.steps)
        for name, value in values.items():
            self._sums[name][:, index * self._points // self._encounters] += value, 1

    def metrics(self) -> dict[str, float]:
        late = {name: sums[:, 2 * self._points // 3 :] for name, sums in self._sums.items()}
        means = {name: float(_mean(sums.sum(axis=1))) for name, sums in late.items()}
        whole = float(_mean(self._sums["reward"].sum(axis=1)))
        return {"mean_reward": whole, "final_reward": means.pop("reward"), **means}

    def curves(self) -> tuple[Vector, dict[str, Vector]]:
        ends = np.cumsum(self._sums["reward"][1])
        return ends, {name: _mean(sums) for name, sums in self._sums.items()}


def _mean(sums: Vector) -> Vector:
    """Totals over counts; NaN where an agent met nobody."""
    with np.errstate(invalid="ignore"):
        return np.asarray(sums[0] / sums[1])
