"""The world of a scenario without Python: agents meet, and all see every action."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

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
    """A kind of encounter. A side that is left out may be anyone who is not named."""

    opener: str | None = None
    responder: str | list[str] | None = None
    others: list[str] = []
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
        _check_meeting(meeting, settings, ("meetings", index))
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
        for index, (cast, goal) in enumerate(_schedule(settings, trial.world_seed)):
            if settings.reset_every and index and index % settings.reset_every == 0:
                for each in agents.values():
                    each.reset_knowledge()
            encounter = _meet(agents, cast, goal)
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


class _Cast(NamedTuple):
    """The agents of one encounter."""

    opener: str
    responders: tuple[str, ...]
    others: tuple[str, ...]


def _named(meeting: Meeting) -> dict[Key, str]:
    """The agents that a meeting names, by key."""
    named: dict[Key, str] = {}
    for side in "opener", "responder", "others":
        value = getattr(meeting, side)
        if isinstance(value, list):
            named |= {(side, place): name for place, name in enumerate(value)}
        elif value is not None:
            named[side,] = value
    return named


def _check_meeting(meeting: Meeting, settings: Settings, key: Key) -> None:
    named = _named(meeting)
    for place, name in named.items():
        if name not in settings.agents:
            raise Mistake(unknown("agent", name, settings.agents), (*key, *place))
    if meeting.responder == []:
        raise Mistake("name at least one responder, or leave the key out", (*key, "responder"))
    for name, count in Counter(named.values()).items():
        if count > 1:
            raise Mistake(f"an agent cannot meet itself, but {name} is named twice", key)
    if not _casts(meeting, settings):
        raise Mistake("no agent is left to open or to respond. Add one, or name fewer", key)
    for number, goal in enumerate(meeting.goals):
        try:
            Term.read(goal)
        except MessageError as error:
            raise Mistake(error, (*key, "goals", number)) from None


def _casts(meeting: Meeting, settings: Settings) -> list[_Cast]:
    named = set(_named(meeting).values())
    free = [name for name in settings.agents if name not in named]
    given = [meeting.responder] if isinstance(meeting.responder, str) else meeting.responder
    return [
        _Cast(opener, tuple(responders), tuple(meeting.others))
        for opener in (free if meeting.opener is None else [meeting.opener])
        for responders in ([given] if given else [[name] for name in free if name != opener])
    ]


def _schedule(settings: Settings, seed: int) -> Iterator[tuple[_Cast, str | None]]:
    random = np.random.default_rng(seed)
    weights = np.array([meeting.weight for meeting in settings.meetings], float)
    casts = [_casts(meeting, settings) for meeting in settings.meetings]
    for _ in range(settings.encounters):
        kind = random.choice(len(weights), p=weights / weights.sum())
        goals = settings.meetings[kind].goals
        cast = casts[kind][random.integers(len(casts[kind]))]
        yield cast, goals[random.integers(len(goals))] if goals else None


def _meet(agents: Mapping[str, Agent], cast: _Cast, goal: str | None) -> Encounter:
    responders = [agents[name] for name in cast.responders]
    encounter = converse(
        agents[cast.opener],
        responders if len(responders) > 1 else responders[0],
        goal=goal,
        others=[agents[name] for name in cast.others],
    )
    involved: set[str] = set()
    for step, witnesses in zip(encounter.steps, encounter.witnesses, strict=True):
        involved |= witnesses
        if step.performative == "do":
            for name in agents.keys() - witnesses:
                agents[name].observe(step)
    mean_reward = _mean_reward(encounter)
    for name in involved - {cast.opener}:
        agents[name].disclose(mean_reward)
    for name in filter(involved.__contains__, cast.responders):
        agents[cast.opener].disclose(mean_reward, peer=name)
    return encounter


def _mean_reward(encounter: Encounter) -> float:
    return sum(encounter.rewards.values()) / len(encounter.rewards)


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
        values["reward"] = _mean_reward(encounter)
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
