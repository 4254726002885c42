"""Bargaining as an experiment: train on some instances, then evaluate on others, learning off."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import count, product
from math import nan
from statistics import fmean
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from inffra import Agent, Step
from inffra.errors import SettingError
from inffra.simulation import Outcome, Trial, UserFile
from inffra.validation import Strict

from . import table
from .figures import draw
from .instances import Instance, generate, read
from .strategies import OPPONENTS
from .table import Player, Scripted

__all__ = ["Settings", "draw", "run"]

_TRAINING_PERCENT = 70
_FILE_ENCOUNTERS = 5000
_SEATS = "first_seat", "second_seat"
_CURVE_START = 40
_CURVE_POINTS = 20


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
    encounters: int = Field(
        2000, ge=0, description=f"Negotiations to train in; with a file, {_FILE_ENCOUNTERS:,}"
    )
    kinds: int = Field(3, ge=1, le=6, description="Kinds of item in a generated instance")
    evaluations: int = Field(100, ge=1, description="Generated instances to evaluate on")

    @model_validator(mode="before")
    @classmethod
    def _longer_with_a_file(cls, values: dict[str, object]) -> dict[str, object]:
        return {"encounters": _FILE_ENCOUNTERS, **values} if values.get("instances") else values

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
    negotiate = _mechanism(trial.settings)
    with ExitStack() as stack:
        player, peers = _players(trial, stack)
        agents = [each for each in (player, *peers) if isinstance(each, Agent)]
        training, held_out = _games(trial, peers)
        total = len(held_out) + (trial.settings.encounters if agents else 0)
        done = count(1)

        def play(game: Game) -> list[Step]:
            seats = (game.peer, player) if game.seat else (player, game.peer)
            if steps := negotiate(game.instance, *seats):
                mean = fmean(_scores(game, steps))
                for agent in agents:
                    agent.disclose(mean)
            trial.progress(next(done) / total)
            return steps

        scores = [_scores(game, play(game))[0] for game in training] if agents else []
        for agent in agents:
            agent.learning = False
        played = [play(game) for game in held_out]
    evaluated = list(zip(held_out, played, strict=True))
    if trial.settings.against == "twin":  # Both are measured.
        evaluated += [(replace(game, seat=1 - game.seat), steps) for game, steps in evaluated]
    ends = _curve_ends(len(scores))
    return Outcome(
        metrics=_metrics(evaluated),
        curves={"score": [fmean(scores[end // 2 : end]) for end in ends]} if ends else {},
        x=ends or None,
        x_label="training encounters",
        transcripts={str(n): steps for n, steps in enumerate(played, 1) if trial.transcripts},
    )


def _mechanism(settings: Settings) -> Callable[[Instance, Player, Player], list[Step]]:
    if settings.opponents == "builtin":
        return table.negotiate
    try:
        from .mechanism import negotiate
    except ImportError as error:
        raise SettingError(f"opponents = 'negmas': {error}") from None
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
        return Game(instance, peers[int(random.integers(len(peers)))], int(random.integers(2)))

    training = (draw() for _ in range(settings.encounters))
    return training, [Game(*each) for each in product(held_out, peers, (0, 1))]


def _curve_ends(encounters: int) -> list[int]:
    """Evenly spaced on a log scale. Each point is the mean over the later half of its games."""
    if not encounters:
        return []
    ends = np.geomspace(min(_CURVE_START, encounters), encounters, _CURVE_POINTS)
    return sorted({round(end) for end in ends.tolist()})


def _scores(game: Game, steps: Sequence[Step]) -> tuple[int, int]:
    """The measured player's, and its peer's."""
    scores = game.instance.scores(table.deal(game.instance, steps))
    return scores[game.seat], scores[1 - game.seat]


def _metrics(evaluated: Sequence[tuple[Game, list[Step]]]) -> dict[str, float]:
    shown_first = "score", "agreement_rate", "pareto_rate", "peer_score", *_SEATS
    seen: dict[str, list[float]] = defaultdict(list, {name: [] for name in shown_first})
    for game, steps in evaluated:
        own, peers = _scores(game, steps)
        deal = table.deal(game.instance, steps)
        seen["score"].append(own)
        seen["agreement_rate"].append(deal is not None)
        if deal is not None:
            seen["pareto_rate"].append(game.instance.pareto_optimal(deal))
        seen["peer_score"].append(peers)
        seen[_SEATS[game.seat]].append(own)
        if game.peer.name in OPPONENTS:
            seen[f"vs_{game.peer.name}"].append(own)
    return {name: fmean(values) if values else nan for name, values in seen.items()}
