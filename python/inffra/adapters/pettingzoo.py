"""Reward filters for any PettingZoo ParallelEnv, and the commons as one."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any, Literal

import numpy as np

from inffra.errors import InffraError, SettingError
from inffra.files import SCENARIOS
from inffra.learning.filters import Filter, finite
from inffra.learning.ring import Ring
from inffra.learning.tabular import Indices
from inffra.learning.tuning import SelfTuningFilter, SupervisedFilter, for_group
from inffra.simulation.loading import load_world
from inffra.validation import checked, unknown

try:
    from gymnasium.spaces import Discrete, MultiDiscrete
    from pettingzoo import ParallelEnv
    from pettingzoo.utils import BaseParallelWrapper
except ImportError as error:
    raise ImportError("this needs PettingZoo: pip install 'inffra[pettingzoo]'") from error

ByAgent = dict[Any, Any]
Step = tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]
_READINGS = "raw", "filtered"


class FilterRewards(BaseParallelWrapper):  # type: ignore[misc]
    """Hands each agent its filtered reward, and keeps the raw one in its info as "raw_reward".

    - `filter`: a name or a Filter, or a mapping from agents to either; others are not filtered.
    - `neighbours`: by default everyone; or how many in a row of `possible_agents`, the agent
      first; or a mapping from each agent to the others. Only those rewarded in a step count.
    - `mean_of`: whether M is over "raw" rewards or the latest "filtered" ones. By default it is
      raw for a fixed filter and, as in the paper, filtered for a self-tuning one.

    Self-tuning filters go on learning across episodes. A reset with a seed starts anew those that
    were given by name.
    """

    def __init__(
        self,
        env: ParallelEnv,
        filter: str | Filter | Mapping[Any, str | Filter] = "faf",
        *,
        neighbours: int | Mapping[Any, Iterable[Any]] | None = None,
        mean_of: Literal["raw", "filtered"] | None = None,
    ) -> None:
        super().__init__(env)
        if not isinstance(env, ParallelEnv):
            raise SettingError("FilterRewards wraps a ParallelEnv: use the game's parallel_env()")
        if mean_of not in (None, *_READINGS):
            raise unknown("mean_of", str(mean_of), _READINGS)
        if isinstance(filter, SelfTuningFilter) and not isinstance(filter, SupervisedFilter):
            raise SettingError("each agent tunes its own filter: give its name, or one for each")
        self._possible = list(getattr(env, "possible_agents", ()))
        self._groups = _groups(self._possible, neighbours)
        if isinstance(filter, Mapping):
            _check_agents(filter, self._possible)
        self._wanted, self._mean_of = filter, mean_of
        self._latest: dict[Hashable, float] = {}
        self._start(None)

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        observations, infos = self.env.reset(seed=seed, options=options)
        self._latest = {}
        if seed is not None:
            self._start(seed)
        return observations, infos

    def step(self, actions: ByAgent) -> Step:
        observations, rewards, terminations, truncations, infos = self.env.step(actions)
        raw = {agent: _number(agent, reward) for agent, reward in rewards.items()}
        filtered = self._filtered(raw)
        self._latest |= filtered
        self._adapt(raw, filtered)
        noted = {agent: {**infos.get(agent, {}), "raw_reward": raw[agent]} for agent in raw}
        return observations, filtered, terminations, truncations, {**infos, **noted}

    def _start(self, seed: int | None) -> None:
        # A child stream, since the wrapped environment may draw from this very seed.
        (self._random,) = np.random.default_rng(seed).spawn(1)
        self._supervisor: SupervisedFilter | None = None
        self.filters: dict[Hashable, Filter] = {}
        """Each agent's filter."""
        self._equip(self._possible)

    def _equip(self, agents: list[Hashable]) -> None:
        everyone = len(self._possible or agents)
        for agent in agents:
            if agent in self.filters:
                continue
            wanted = self._wanted
            made = wanted.get(agent, "nf") if isinstance(wanted, Mapping) else wanted
            if isinstance(made, str):
                size = everyone if self._groups is None else len(self._groups.get(agent, [agent]))
                made = for_group(made, self._random, (), neighbours=size, agents=everyone)
                if isinstance(made, SupervisedFilter):
                    made = self._supervisor = self._supervisor or made
            elif not isinstance(made, Filter):
                raise SettingError(f"{made!r} is no filter. Give a name or f(reward, mean)")
            self.filters[agent] = made

    def _filtered(self, raw: dict[Hashable, float]) -> dict[Hashable, float]:
        self._equip(list(raw))
        latest = {agent: self._latest.get(agent, 0.0) for agent in raw}
        # With everyone as neighbours, running totals keep a step linear in the agents.
        values = {"raw": raw, "filtered": latest}
        totals = {reading: sum(values[reading].values()) for reading in _READINGS}
        for agent, reward in raw.items():
            filter = self.filters[agent]
            tunes = isinstance(filter, SelfTuningFilter)
            reading = self._mean_of or ("filtered" if tunes else "raw")
            if self._groups is None:
                mean = totals[reading] / len(raw)
            else:
                group = [peer for peer in self._groups.get(agent, [agent]) if peer in raw]
                mean = sum(values[reading][peer] for peer in group) / len(group)
            filtered = _number(agent, filter(reward, mean), "filtered reward")
            totals["filtered"] += filtered - latest[agent]
            latest[agent] = filtered
        return latest

    def _adapt(self, raw: dict[Hashable, float], filtered: dict[Hashable, float]) -> None:
        supervisors = {}
        for agent in raw:
            filter = self.filters[agent]
            if isinstance(filter, SupervisedFilter):
                supervisors[id(filter)] = filter
            elif isinstance(filter, SelfTuningFilter):
                filter.adapt(raw[agent], filtered[agent])
        for supervisor in supervisors.values():
            supervisor.adapt([*raw.values()], [*filtered.values()])


def _number(agent: Hashable, reward: Any, what: str = "reward") -> float:
    number = finite(reward, f"the {what} of {agent!r}")
    if number.size != 1:
        raise InffraError(f"the {what} of {agent!r} must be one number, not {reward!r}")
    return float(number.item())


def _groups(
    agents: list[Hashable], neighbours: int | Mapping[Any, Iterable[Any]] | None
) -> dict[Hashable, list[Hashable]] | None:
    if neighbours is None:
        return None
    if isinstance(neighbours, Mapping):
        groups = {agent: [*dict.fromkeys([agent, *peers])] for agent, peers in neighbours.items()}
        _check_agents((peer for group in groups.values() for peer in group), agents)
        return groups
    if not isinstance(neighbours, int | np.integer):
        raise SettingError(f"neighbours must be a whole number or a mapping, not {neighbours!r}")
    if not agents:
        raise SettingError("a ring of neighbours needs possible_agents. Give a mapping instead")
    columns = Ring(len(agents), neighbours).members.T
    return {agents[column[0]]: [agents[index] for index in column] for column in columns}


def _check_agents(named: Iterable[Hashable], possible: list[Hashable]) -> None:
    known = set(possible)
    for agent in named if known else ():
        if agent not in known:
            raise unknown("agent", str(agent), map(str, known))


@cache
def _rules() -> ModuleType:
    """The scenario's game.py, wherever the scenario is installed."""
    return import_module("..game", load_world(SCENARIOS / "commons").settings.__module__)


class CommonsEnv(ParallelEnv):  # type: ignore[misc]
    """The commons game. Keywords are `environment`, `agents`, `neighbours`, `cycles` and `fade`.

    Actions are 0 (selfish), 1 (cooperative) and 2 (altruistic). An agent observes the last actions
    of its neighbours, its own first. The game has no chance in it, and is truncated after `cycles`.
    """

    metadata = {"name": "commons_v0", "render_modes": ["ansi"]}

    def __init__(self, *, render_mode: Literal["ansi"] | None = None, **settings: object) -> None:
        if render_mode not in (None, "ansi"):
            raise unknown("render_mode", str(render_mode), self.metadata["render_modes"])
        self.render_mode = render_mode
        self._game: Any = checked(_rules().Game, settings)
        self._ring = Ring(self._game.agents, self._game.neighbours)
        self.possible_agents = [f"agent_{index}" for index in range(self._ring.agents)]
        count = len(_rules().ACTIONS)
        self.action_spaces: dict[str, Discrete[np.int64]] = {
            agent: Discrete(count) for agent in self.possible_agents
        }
        self.observation_spaces = {
            agent: MultiDiscrete([count] * self._ring.neighbours) for agent in self.possible_agents
        }
        self.state_space = MultiDiscrete([count] * self._ring.agents)
        self.agents: list[str] = []
        self._actions: Indices = self._game.opening()
        self._cycle = 0
        self.np_random = np.random.default_rng()
        """The game draws nothing from it, but wrappers such as supersuit's do."""

    def __getstate__(self) -> dict[str, Any]:
        # Another process cannot import the game's class by name, so only its settings travel.
        return {**vars(self), "_game": self._game.model_dump()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state, _game=_rules().Game(**state["_game"]))

    def observation_space(self, agent: str) -> MultiDiscrete:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Discrete[np.int64]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[ByAgent, ByAgent]:
        if seed is not None:
            self.np_random = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        self._actions, self._cycle = self._game.opening(), 0
        return self._observations(), {agent: {} for agent in self.agents}

    def step(self, actions: ByAgent) -> Step:
        if not (agents := self.agents):
            raise InffraError("no game is under way. Call reset() first")
        _check_agents(actions, list(agents))
        for agent in agents:
            if actions.get(agent) not in self.action_spaces[agent]:
                choices = ", ".join(f"{n} ({name})" for n, name in enumerate(_rules().ACTIONS))
                raise InffraError(f"{agent} must play one of {choices}, not {actions.get(agent)!r}")
        self._actions = np.array([actions[agent] for agent in agents], dtype=np.intp)
        rewards = self._game.rewards(self._actions, self._cycle).tolist()
        self._cycle += 1
        over = self._cycle == self._game.cycles
        self.agents = [] if over else agents
        return (
            self._observations(),
            dict(zip(agents, rewards, strict=True)),
            dict.fromkeys(agents, False),
            dict.fromkeys(agents, over),
            {agent: {} for agent in agents},
        )

    def state(self) -> Indices:
        """Everyone's last action."""
        return self._actions.copy()

    def render(self) -> str | None:
        """The cycle, and the first letter of everyone's last action."""
        letters = "".join(_rules().ACTIONS[action][0] for action in self._actions)
        return f"cycle {self._cycle}: {letters}" if self.render_mode else None

    def _observations(self) -> ByAgent:
        views = self._actions.take(self._ring.members.T)
        return dict(zip(self.possible_agents, views, strict=True))
