"""How the score grows in training, and what each arm then gets from each opponent."""

from typing import TYPE_CHECKING

import numpy as np

from .strategies import OPPONENTS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

    from inffra.simulation.results import Result


def draw(result: "Result") -> dict[str, "Figure"]:
    # Imported here, so that workers do not load matplotlib.
    from inffra.simulation.plots import new_figure, plot_band

    # An arm has one colour in all pictures, whichever others ran.
    colours = {arm: f"C{index}" for index, arm in enumerate(result.scenario.arms)}
    figure, (growth, held_out) = new_figure(1, 2)
    for arm in result.arms:
        if curves := result.curves(arm):
            plot_band(growth, curves["score"], arm, color=colours[arm])
            growth.set_xscale("log")
        else:
            score = result.metric(arm, "score").mean
            growth.axhline(score, label=arm, color=colours[arm], linestyle="--", linewidth=1.2)
    growth.set(title="While training", ylabel="score")
    _bars(held_out, result, colours)
    figure.legend(*growth.get_legend_handles_labels(), loc="outside right center", frameon=False)
    return {"scores": figure}


def _bars(axes: "Axes", result: "Result", colours: dict[str, str]) -> None:
    """By opponent, or where no arm meets the five opponents, by seat."""
    arms = [arm for arm in result.arms if result.settings(arm).against == "opponents"]
    columns = {name: f"vs_{name}" for name in OPPONENTS}
    if not arms:
        arms, columns = result.arms, {"first seat": "first_seat", "second seat": "second_seat"}
    width = 0.8 / len(arms)
    for index, arm in enumerate(arms):
        places = np.arange(len(columns)) - 0.4 + (index + 0.5) * width
        scores = [result.metric(arm, metric).mean for metric in columns.values()]
        axes.bar(places, scores, width, color=colours[arm])
    axes.set_xticks(range(len(columns)), list(columns), fontsize="small")
    axes.grid(False, axis="x")
    axes.set_title("On held-out instances")
