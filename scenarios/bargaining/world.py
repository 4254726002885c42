"""Bargaining as an experiment: train on some instances, then evaluate on others, learning off."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import product
from math import nan
from statistics import fmean
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from inffra import Agent, Step
from inffra.simulation import Outcome, Trial, UserFile
from inffra.validation import Strict

from . import table
from .instances import Instance, generate, read
from .strategies import OPPONENTS
from .table import Player, Scripted

__all__ = ["Settings", "run"]

_TRAINING_PERCENT = 70
_CURVE_POINTS = 25


class Settings(Strict):
    player: Literal["inffra", "boulware", "linear", "conceder", "micro", "tit_for_tat", "rule"] = (
        Field("inffra", description="Who is measured: an agent, or a strategy")
    )
    against: Literal["opponents", "twin", "selfish"] = Field(
        "opponents", description="The five opponents, a player like it, or an agent with no filter"
    )
    opponents: Literal["builtin", "negmas"] = Field(
        "builtin", description="Our concession strategies, or negmas's in its own mechanism"
    )
    instances: UserFile | None = Field(
        None, description="A file of instances: its first 70% train, and the rest evaluate"
    )
    encounters: int = Field(5000, ge=0, description="Negotiations to train in")
    kinds: int = Field(3, ge=1, le=6, description="Kinds of item in a generated instance")
    evaluations: int = Field(100, ge=1, description="Generated instances to evaluate on")

    @model_validator(mode="after")
    def _usable(self) -> Self:
        """Fail before any run starts."""
        if self.instances:
            read(self.instances)
        _mechanism(self)
        return self


@dataclass(frozen=True)
class Game:
    """One negotiation to be played."""

    instance: Instance
    peer: Player
    seat: int
    """The measured player's: 0 if it opens."""


def run(trial: Trial[Settings]) -> Outcome:
    with ExitStack() as stack:
        player, peers = _players(trial, stack)
        agents = [each for each in (player, *peers) if isinstance(each, Agent)]
        training, held_out = _games(trial, peers)
        games = [*training, *held_out] if agents else held_out
        negotiate = _mechanism(trial.settings)
        played: list[list[Step]] = []
        for number, game in enumerate(games):
            if number == len(games) - len(held_out):
                for agent in agents:
                    agent.learning = False
            seats = (game.peer, player) if game.seat else (player, game.peer)
            played.append(steps := negotiate(game.instance, *seats))
            if steps:
                mean = fmean(game.instance.scores(table.deal(game.instance, steps)))
                for agent in agents:
                    agent.disclose(mean)
            trial.progress((number + 1) / len(games))
    trained = len(games) - len(held_out)
    evaluated = played[trained:]
    ends = np.unique(np.geomspace(min(20, trained), trained, _CURVE_POINTS).round()) if trained else []
    scores = [_scores(game, steps)[0] for game, steps in zip(games[:trained], played)]
    curve = [fmean(scores[int(end) // 2 : int(end)]) for end in ends]
    return Outcome(
        metrics=_metrics(held_out, evaluated),
        curves={"score": curve} if trained else {},
        x=ends if trained else None,
        x_label="training encounters",
        transcripts={str(n): steps for n, steps in enumerate(evaluated, 1) if trial.transcripts},
    )


def _mechanism(settings: Settings) -> Callable[[Instance, Player, Player], list[Step]]:
    if settings.opponents == "builtin":
        return table.negotiate
    from .mechanism import negotiate  # negmas is optional, and slow to import.

    return negotiate


def _players(trial: Trial[Settings], stack: ExitStack) -> tuple[Player, list[Player]]:
    def make(name: str, kind: str, **changes: object) -> Player:
        if kind != "inffra":
            return Scripted(name, kind)
        files = trial.folder / "frames.pl", trial.folder / "player.pl"
        settings = {"explanations": False, **trial.agent_settings, **changes}
        return stack.enter_context(Agent(name, *files, seed=trial.agent_seed(name), **settings))

    player = make("player", trial.settings.player)
    match trial.settings.against:
        case "opponents":
            return player, [make(name, name) for name in OPPONENTS]
        case "twin":
            return player, [make("twin", trial.settings.player)]
        case "selfish":
            return player, [make("selfish", "inffra", filter=None)]


def _games(trial: Trial[Settings], peers: Sequence[Player]) -> tuple[Iterator[Game], list[Game]]:
    """Random games to train in, and each held-out instance with each peer from both seats."""
    settings = trial.settings
    random = np.random.default_rng(trial.world_seed)
    known: list[Instance] = []
    if settings.instances:
        instances = read(settings.instances)
        cut = len(instances) * _TRAINING_PERCENT // 100
        known, held_out = instances[:cut], instances[cut:]
    else:
        held_out = [generate(random, settings.kinds) for _ in range(settings.evaluations)]

    def draw() -> Game:
        instance = known[random.integers(len(known))] if known else generate(random, settings.kinds)
        return Game(instance, peers[random.integers(len(peers))], int(random.integers(2)))

    training = (draw() for _ in range(settings.encounters))
    return training, [Game(*each) for each in product(held_out, peers, (0, 1))]


def _scores(game: Game, steps: Sequence[Step]) -> tuple[int, int]:
    """The measured player's, and its peer's."""
    scores = game.instance.scores(table.deal(game.instance, steps))
    return scores[game.seat], scores[1 - game.seat]


def _metrics(games: Sequence[Game], played: Sequence[Sequence[Step]]) -> dict[str, float]:
    seen: dict[str, list[float]] = defaultdict(list)
    for game, steps in zip(games, played, strict=True):
        own, peers = _scores(game, steps)
        deal = table.deal(game.instance, steps)
        seen["score"].append(own)
        seen["agreement_rate"].append(deal is not None)
        if deal is not None:
            seen["pareto_rate"].append(game.instance.pareto_optimal(deal))
        seen["peer_score"].append(peers)
        seen["second_seat" if game.seat else "first_seat"].append(own)
        if game.peer.name in OPPONENTS:
            seen[f"vs_{game.peer.name}"].append(own)
    return {"pareto_rate": nan} | {name: fmean(values) for name, values in seen.items()}
