"""Figures of data and results. Only this module imports matplotlib."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from ._data import DataSet
from ._errors import InputError
from ._fit import FittedCurve
from ._points import Array

try:
    from matplotlib import pyplot
    from matplotlib.figure import Figure
except ModuleNotFoundError as error:
    raise ModuleNotFoundError("plots need matplotlib: pip install matplotlib", name=error.name) from error

MOST_PANELS = 20  # along one side of a figure
MOST_IN_LEGEND = 12


def _literal(text: str) -> str:
    """matplotlib would read what lies between two dollar signs as a formula."""
    return text.replace("$", r"\$")


def _abscissa(data: DataSet) -> Array:
    return np.asarray(data.spin_echo_length if data.q is None else data.q)


def _draw_points(axes: Any, data: DataSet, label: str) -> Any:
    """Returns the colour that it took."""
    if data.q is None:
        axes.set(xlabel="spin-echo length (Å)", ylabel="ln(P) / (t λ²) (1/(Å² cm))")
    else:
        axes.set(xlabel="q (1/Å)", ylabel="I (1/cm)", xscale="log", yscale="log")
    drawn = axes.errorbar(_abscissa(data), data.intensity, data.error, fmt=".", alpha=0.5, label=_literal(label))
    return drawn.lines[0].get_color()


def _draw_pixels(axes: Any, data: DataSet, values: Array, title: str, **colours: Any) -> None:
    drawn = axes.scatter(data.qx, data.qy, c=values, s=6e4 / values.size, marker="s", linewidths=0, **colours)
    axes.set(xlabel="qx (1/Å)", ylabel="qy (1/Å)", title=_literal(title), aspect="equal")
    axes.figure.colorbar(drawn, ax=axes)


def _residuals(curve: FittedCurve) -> Array:
    return (curve.data.intensity - curve.intensity) / (1 if curve.data.error is None else curve.data.error)


def _residual_label(curve: FittedCurve) -> str:
    return "residual" if curve.data.error is None else "residual / error"


def _draw_curves(panel: Any, curves: Sequence[FittedCurve]) -> None:
    top, bottom = panel.subplots(2, sharex=True, height_ratios=[3, 1])
    for curve in curves:
        colour = _draw_points(top, curve.data, curve.name)
        x = _abscissa(curve.data)
        order = np.argsort(x)
        top.plot(x[order], curve.intensity[order], color="black", linewidth=1, zorder=3)
        bottom.plot(x, _residuals(curve), ".", color=colour)
    bottom.axhline(0, color="black", linewidth=1)
    bottom.set(xlabel=top.get_xlabel(), ylabel=_residual_label(curves[0]))
    top.set(xlabel="")
    if 1 < len(curves) <= MOST_IN_LEGEND:
        top.legend()


def _draw_pattern(panel: Any, curves: Sequence[FittedCurve]) -> None:
    [curve] = curves
    left, middle, right = panel.subplots(1, 3)
    _draw_pixels(left, curve.data, curve.data.intensity, curve.name, norm="log")
    _draw_pixels(middle, curve.data, curve.intensity, "model", norm=left.collections[0].norm)
    reach = np.abs(_residuals(curve)).max()
    _draw_pixels(right, curve.data, _residuals(curve), _residual_label(curve), cmap="RdBu_r", vmin=-reach, vmax=reach)


def plot_data(data: DataSet) -> Figure:
    figure = pyplot.figure(layout="constrained")
    axes = figure.subplots()
    if data.qx is None:
        _draw_points(axes, data, data.title)
        axes.set_title(_literal(data.title))
    else:
        _draw_pixels(axes, data, data.intensity, data.title, norm="log")
    return figure


def plot_fit(curves: Sequence[FittedCurve]) -> Figure:
    """The curves share one panel, and so do the SESANS scans. Each pattern has its own."""
    groups = [[one for one in curves if kind in one.data.points] for kind in ("q", "spin_echo_length")]
    patterns = [[one] for one in curves if "qx" in one.data.points]
    if len(patterns) > MOST_PANELS:
        raise InputError(f"a figure holds at most {MOST_PANELS} patterns, not {len(patterns)}")
    rows = [(_draw_curves, group) for group in groups if group] + [(_draw_pattern, one) for one in patterns]
    figure = pyplot.figure(figsize=(13 if patterns else 7, (4 if patterns else 5.5) * len(rows)), layout="constrained")
    for panel, (draw, group) in zip(figure.subfigures(len(rows), squeeze=False).flat, rows, strict=True):
        draw(panel, group)
    return figure


def plot_corner(samples: Mapping[str, Array]) -> Figure:
    count = len(samples)
    if count > MOST_PANELS:
        raise InputError(f"a corner plot holds at most {MOST_PANELS} quantities, not {count}; name those to show")
    figure = pyplot.figure(figsize=(1.5 + 1.7 * count,) * 2, layout="constrained")
    grid = figure.subplots(count, count, sharex="col", squeeze=False)
    for row, (y_name, y) in enumerate(samples.items()):
        for column, (x_name, x) in enumerate(samples.items()):
            axes = grid[row, column]
            if column > row:
                axes.remove()
                continue
            if column == row:
                axes.hist(x, bins=40)
                axes.set_yticks([])
            else:
                axes.hist2d(x, y, bins=40, cmap="Blues")
                axes.set_ylabel(_literal(y_name))
            axes.set_xlabel(_literal(x_name))
            axes.tick_params(axis="x", labelrotation=45)
            axes.label_outer()
    return figure
