"""Pictures of results, and the parts from which a world draws its own."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from itertools import product
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from inffra.simulation.statistics import Band, Estimate
from inffra.simulation.tables import label, spelled

if TYPE_CHECKING:
    from inffra.simulation.results import Result, Sweep

_PANELS = 12
_DASHES = ("-", "--", ":", "-.")


def new_figure(rows: int = 1, columns: int = 1, **options: Any) -> tuple[Figure, list[Axes]]:
    """A figure and its panels, row by row. `options` go to `Figure.subplots`."""
    size = (1.8 + 4.2 * columns, 0.8 + 3 * rows)
    figure = Figure(figsize=size, dpi=110, layout="constrained")
    panels = list(figure.subplots(rows, columns, squeeze=False, **options).flat)
    for axes in panels:
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
    return figure, panels


def plot_band(axes: Axes, band: Band, label: str | None = None, **style: Any) -> None:
    """Draw a mean curve over its shaded interval. `style` goes to `Axes.plot`."""
    (line,) = axes.plot(band.x, band.mean, label=label and literal(label), **style)
    axes.fill_between(band.x, band.low, band.high, color=line.get_color(), alpha=0.18, linewidth=0)
    axes.set_xlabel(literal(band.x_label))


def literal(text: str) -> str:
    """Text that matplotlib shows as it is, and does not take for mathematics."""
    return text.replace("$", r"\$")


def draw_result(result: "Result") -> dict[str, Figure]:
    """A panel for each curve with a line for each arm; without curves, one for each metric."""
    curves = {arm: result.curves(arm) for arm in result.arms}
    if not any(curves.values()):
        metrics = {arm: result.metrics(arm) for arm in result.arms}
        return {"metrics": _draw_metrics(result.scenario.name, metrics)}
    figure, panels = _grid(result.scenario.name, list(curves.values()))
    lines = {}
    for name, axes in panels.items():
        for index, (arm, bands) in enumerate(curves.items()):
            if name in bands:
                plot_band(axes, bands[name], color=f"C{index}")
                lines[arm] = axes.lines[-1]
    _legend(figure, lines)
    return {"curves": figure}


def draw_sweep(sweep: "Sweep") -> dict[str, Figure]:
    """Each metric against the first swept setting, with a line for each arm and other value."""
    (key, values), *others = sweep.over.items()
    numeric = all(type(value) in (int, float) for value in values)
    values = sorted(values) if numeric else values
    x = np.array(values if numeric else range(len(values)), float)
    arms = sweep.results[0].arms
    rests = [dict(rest) for rest in product(*([(k, v) for v in vs] for k, vs in others))]
    every = [result.metrics(arm) for result in sweep.results for arm in arms]
    figure, panels = _grid(sweep.scenario.name, every)
    lines = {}
    for (hue, arm), (dash, rest) in product(enumerate(arms), enumerate(rests)):
        series = [sweep.at({key: value, **rest}).metrics(arm) for value in values]
        style = {
            "color": f"C{hue if len(arms) > 1 else dash}",
            "linestyle": _DASHES[dash % len(_DASHES)],
            "marker": "os^Dv"[dash % 5],
        }
        for name, axes in panels.items():
            ends = [astuple(each[name]) if name in each else (np.nan,) * 3 for each in series]
            mean, low, high = np.array(ends).T
            plot_band(axes, Band(x, mean, low, high, key), **style)
            lines[label(arm, rest)] = axes.lines[-1]
            if not numeric:
                axes.set_xticks(x, [literal(spelled(value)) for value in values])
    _legend(figure, lines)
    return {"sweep": figure}


def _draw_metrics(title: str, arms: Mapping[str, Mapping[str, Estimate]]) -> Figure:
    figure, panels = _grid(title, list(arms.values()))
    for name, axes in panels.items():
        for index, metrics in enumerate(arms.values()):
            if each := metrics.get(name):
                axes.errorbar(each.mean, index, xerr=each.high - each.mean, fmt="o", capsize=3)
        axes.set_yticks(range(len(arms)), [literal(arm) for arm in arms])
        axes.set_ylim(len(arms) - 0.5, -0.5)
    return figure


def _grid(title: str, named: Sequence[Mapping[str, object]]) -> tuple[Figure, dict[str, Axes]]:
    """A figure with a titled panel for each of the first few names."""
    names = list(dict.fromkeys(name for each in named for name in each))[:_PANELS]
    columns = 2 if len(names) == 4 else min(max(len(names), 1), 3)
    figure, panels = new_figure(max(math.ceil(len(names) / columns), 1), columns)
    figure.suptitle(literal(title))
    for axes in panels[len(names) :]:
        axes.remove()
    for name, axes in zip(names, panels, strict=False):
        axes.set_title(literal(name), fontsize="medium")
    return figure, dict(zip(names, panels, strict=False))


def _legend(figure: Figure, lines: Mapping[str, Any]) -> None:
    names = [literal(name) for name in lines]
    figure.legend(lines.values(), names, loc="outside right center", frameon=False)
