"""The paper's Figure 1, with a panel for each arm, and what cheating brings."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from .network import benchmarks
from .ring import PROFILE

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from inffra.simulation.results import Result

_SPREAD = {
    "best_utility": ("best site", "C2"),
    "average_utility": ("average", "C0"),
    "worst_utility": ("worst site", "C3"),
}
_CHEATING = {"honest_utility": ("honest sites", "C0"), "cheater_utility": ("cheaters", "C1")}
_RUNS_FOR_BANDS = 5
"""With fewer, the intervals are so wide that they would flatten the curves."""


def draw(result: "Result") -> dict[str, "Figure"]:
    figures = {"utilities": _panels(result, _SPREAD)}
    if any("cheater_utility" in result.curves(arm) for arm in result.arms):
        figures["cheaters"] = _panels(result, _CHEATING)
    return figures


def _panels(result: "Result", styles: dict[str, tuple[str, str]]) -> "Figure":
    # Imported here, so that workers that never draw do not load matplotlib.
    from inffra.simulation.plots import literal, new_figure, plot_band

    figure, panels = new_figure(1, len(result.arms), sharey=True)
    figure.set_size_inches(max(6.5, 1 + 2.1 * len(panels)), 3.8)
    honest, correct = benchmarks(np.array(PROFILE))
    for axes, arm in zip(panels, result.arms, strict=True):
        curves = result.curves(arm)
        for name, (label, colour) in styles.items():
            if name in curves:
                band = curves[name]
                if result.runs < _RUNS_FOR_BANDS:
                    band = replace(band, low=band.mean, high=band.mean)
                plot_band(axes, band, label, color=colour, linewidth=1)
        if result.settings(arm).sites > len(PROFILE):  # With fewer, each run has its own lines.
            axes.axhline(correct, color="k", ls="--", lw=0.8, label="politically correct network")
            axes.axhline(honest, color="k", ls=":", lw=0.8, label="honest network")
        axes.set_title(literal(arm), fontsize="medium")
    panels[0].set_ylabel("utility")
    handles, labels = panels[0].get_legend_handles_labels()
    figure.legend(
        handles,
        labels,
        loc="outside lower center",
        ncols=5 if len(panels) > 3 else 3,
        frameon=False,
    )
    return figure
