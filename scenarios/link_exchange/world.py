"""LIESON, the link exchange of Rovatsos, Fischer and Weiss (2004), section 4.

Web sites gain from their own visits, and from visits to the sites that they like. Each can add,
delete and re-rate its own links, and must negotiate for anyone else's. Nothing binds a site to a
deal. The paper does not give its utility function, so the one in network.py is our own.
"""

from contextlib import closing
from math import ceil, nan

import numpy as np

from inffra import Step
from inffra.simulation.world import Outcome, Trial

from .exchange import Exchange
from .figures import draw
from .settings import Settings

__all__ = ["Settings", "draw", "run"]

_CURVE_POINTS = 1000


def run(trial: Trial[Settings]) -> Outcome:
    """Play the rounds. Metrics are means over their last third."""
    rounds = trial.settings.rounds
    settled = 2 * rounds // 3
    transcripts: dict[str, list[Step]] = {}
    encounters = late = swindles = 0
    with closing(Exchange(trial)) as exchange:
        groups = _groups(exchange.cheats)
        series = np.empty((rounds, 2 + len(groups)))
        for number in range(rounds):
            meetings = exchange.play_round()
            utilities = exchange.network.utilities(exchange.ratings)
            means = (utilities[members].mean() for members in groups.values())
            series[number] = utilities.max(), utilities.min(), *means
            encounters += len(meetings)
            if number >= settled:
                late += len(meetings)
                swindles += sum(meeting.swindle for meeting in meetings)
            if trial.transcripts:
                for index, meeting in enumerate(meetings, 1):
                    transcripts[f"{number + 1}.{index}"] = meeting.steps
            trial.progress((number + 1) / rounds)
    curves = dict(zip(["best_utility", "worst_utility", *groups], series.T, strict=True))
    shown = np.arange(rounds)[:: -ceil(rounds / _CURVE_POINTS)][::-1]
    metrics = {name: float(curve[settled:].mean()) for name, curve in curves.items()}
    metrics |= {"swindle_rate": swindles / late if late else nan, "encounters": encounters}
    return Outcome(
        metrics, {n: c[shown] for n, c in curves.items()}, shown + 1, "round", transcripts
    )


def _groups(cheats):
    groups = {"average_utility": np.ones_like(cheats)}
    if cheats.any():
        groups |= {"honest_utility": ~cheats, "cheater_utility": cheats}
    return {name: members for name, members in groups.items() if members.any()}
