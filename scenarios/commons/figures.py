"""The paper's Figure 4 (static) or 5 (dynamic), and the parameters of the self-tuning filters."""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from inffra.simulation.results import Result


def draw(result: "Result") -> dict[str, "Figure"]:
    # Imported here, so that workers and environments that never draw do not load matplotlib.
    from inffra.simulation.plots import new_figure, plot_band

    # An arm has one colour in all pictures, whichever others ran.
    colours = {arm: f"C{index}" for index, arm in enumerate(result.scenario.arms)}
    curves = {arm: result.curves(arm) for arm in result.arms}
    games = {result.settings(arm).environment: result.settings(arm) for arm in result.arms}
    title = f"The {' and '.join(games)} commons"

    rewards, (axes,) = new_figure()
    rewards.set_size_inches(7.5, 4.5)
    for arm, bands in curves.items():
        plot_band(axes, bands["reward"], arm, color=colours[arm], linewidth=1.2)
    for game in games.values():
        axes.plot(np.arange(game.cycles) + 1, game.optimum(), "k--", linewidth=1, label="optimum")
    axes.set(title=title, ylabel="sum of raw rewards")
    rewards.legend(loc="outside right center", frameon=False)

    tuned = {arm: bands for arm, bands in curves.items() if "alpha" in bands}
    if not tuned:
        return {"rewards": rewards}
    parameters, panels = new_figure(1, 2, sharey=True)
    sides = {"alpha": "α, the slope below the mean", "beta": "β, the slope above the mean"}
    for axes, (name, heading) in zip(panels, sides.items(), strict=True):
        for arm, bands in tuned.items():
            plot_band(axes, bands[name], arm, color=colours[arm], linewidth=1.2)
        axes.set_title(heading, fontsize="medium")
        axes.set_ylim(0, 2)
    parameters.suptitle(title)
    parameters.legend(*axes.get_legend_handles_labels(), loc="outside right center", frameon=False)
    return {"rewards": rewards, "parameters": parameters}
