"""LIESON, the link exchange of Rovatsos, Fischer and Weiss (2004), section 4.

Web sites gain from their own visits, and from visits to the sites that they like. Each can add,
delete and re-rate its own links, and must negotiate for anyone else's. Nothing binds a site to a
deal. The paper does not give its utility function, so the one in network.py is our own.
"""

from collections import defaultdict
from contextlib import closing
from math import ceil, nan
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from inffra import Step
from inffra.simulation.world import Outcome, Trial

from .exchange import Exchange
from .figures import draw
from .network import Floats
from .settings import Settings

__all__ = ["Settings", "draw", "run"]

_CURVE_POINTS = 1000


def run(trial: Trial[Settings]) -> Outcome:
    """Play the rounds. Metrics are means over their last third."""
    rounds = trial.settings.rounds
    settled = 2 * rounds // 3
    transcripts: dict[str, list[Step]] = {}
    encounters = late = swindles = 0
    curves: dict[str, list[float]] = defaultdict(list)
    with closing(Exchange(trial)) as exchange:
        for number in range(rounds):
            meetings = exchange.play_round()
            utilities = exchange.network.utilities(exchange.ratings)
            for name, value in _observed(utilities, exchange.cheats).items():
                curves[name].append(value)
            encounters += len(meetings)
            if number >= settled:
                late += len(meetings)
                swindles += sum(meeting.swindle for meeting in meetings)
            if trial.transcripts:
                for index, meeting in enumerate(meetings, 1):
                    transcripts[f"{number + 1}.{index}"] = meeting.steps
            trial.progress((number + 1) / rounds)
    shown = np.arange(rounds)[:: -ceil(rounds / _CURVE_POINTS)][::-1]
    metrics = {name: fmean(curve[settled:]) for name, curve in curves.items()}
    metrics |= {"swindle_rate": swindles / late if late else nan, "encounters": encounters}
    points = {name: np.take(curve, shown) for name, curve in curves.items()}
    return Outcome(metrics, points, shown + 1, "round", transcripts)


def _observed(utilities: Floats, cheats: NDArray[np.bool_]) -> dict[str, float]:
    observed = {
        "best_utility": utilities.max(),
        "average_utility": utilities.mean(),
        "worst_utility": utilities.min(),
    }
    if cheats.any():
        if not cheats.all():
            observed["honest_utility"] = utilities[~cheats].mean()
        observed["cheater_utility"] = utilities[cheats].mean()
    return observed
