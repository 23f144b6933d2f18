"""Draws arrays as figures. Only this module imports matplotlib, and only when a figure is asked for."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ._errors import InputError
from ._points import Array

if TYPE_CHECKING:
    from matplotlib.figure import Figure as Figure

MAX_PANELS = 20  # along one side of a figure
MAX_IN_LEGEND = 12


class Trace(NamedTuple):
    """Measured intensities at their points, and perhaps a model of them."""

    name: str
    points: Mapping[str, Any]
    intensity: Array
    error: Array | None
    model: Array = np.zeros(0)


def _new_figure(**options: Any) -> "Figure":
    try:
        from matplotlib import pyplot
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError("plots need matplotlib: pip install matplotlib", name=error.name) from error
    return pyplot.figure(layout="constrained", **options)


def _literal(text: str) -> str:
    """matplotlib would read what lies between two dollar signs as a formula."""
    return text.replace("$", r"\$")


def _abscissa(data: Trace) -> Array:
    return np.asarray(data.points.get("q", data.points.get("spin_echo_length")))


def _draw_points(axes: Any, data: Trace, label: str) -> Any:
    """Returns the colour that it took."""
    if "q" not in data.points:
        axes.set(xlabel="spin-echo length (Å)", ylabel="ln(P) / (t λ²) (1/(Å² cm))")
    else:
        axes.set(xlabel="q (1/Å)", ylabel="I (1/cm)", xscale="log", yscale="log")
    drawn = axes.errorbar(_abscissa(data), data.intensity, data.error, fmt=".", alpha=0.5, label=_literal(label))
    return drawn.lines[0].get_color()


def _draw_pixels(axes: Any, data: Trace, values: Array, title: str, **colours: Any) -> None:
    qx, qy = data.points["qx"], data.points["qy"]
    drawn = axes.scatter(qx, qy, c=values, s=6e4 / values.size, marker="s", linewidths=0, **colours)
    axes.set(xlabel="qx (1/Å)", ylabel="qy (1/Å)", title=_literal(title), aspect="equal")
    axes.figure.colorbar(drawn, ax=axes)


def _residuals(curve: Trace) -> Array:
    return (curve.intensity - curve.model) / (1 if curve.error is None else curve.error)


def _residual_label(curve: Trace) -> str:
    return "residual" if curve.error is None else "residual / error"


def _draw_curves(panel: Any, curves: Sequence[Trace]) -> None:
    top, bottom = panel.subplots(2, sharex=True, height_ratios=[3, 1])
    for curve in curves:
        colour = _draw_points(top, curve, curve.name)
        x = _abscissa(curve)
        order = np.argsort(x)
        top.plot(x[order], curve.model[order], color="black", linewidth=1, zorder=3)
        bottom.plot(x, _residuals(curve), ".", color=colour)
    bottom.axhline(0, color="black", linewidth=1)
    bottom.set(xlabel=top.get_xlabel(), ylabel=_residual_label(curves[0]))
    top.set(xlabel="")
    if 1 < len(curves) <= MAX_IN_LEGEND:
        top.legend()


def _draw_pattern(panel: Any, curves: Sequence[Trace]) -> None:
    [curve] = curves
    left, middle, right = panel.subplots(1, 3)
    _draw_pixels(left, curve, curve.intensity, curve.name, norm="log")
    _draw_pixels(middle, curve, curve.model, "model", norm=left.collections[0].norm)
    largest = np.abs(_residuals(curve)).max()
    _draw_pixels(right, curve, _residuals(curve), _residual_label(curve), cmap="RdBu_r", vmin=-largest, vmax=largest)


def plot_data(data: Trace) -> "Figure":
    figure = _new_figure()
    axes = figure.subplots()
    if "qx" not in data.points:
        _draw_points(axes, data, data.name)
        axes.set_title(_literal(data.name))
    else:
        _draw_pixels(axes, data, data.intensity, data.name, norm="log")
    return figure


def plot_fit(curves: Sequence[Trace]) -> "Figure":
    """The curves share one panel, and so do the SESANS scans. Each pattern has its own."""
    groups = [[one for one in curves if kind in one.points] for kind in ("q", "spin_echo_length")]
    patterns = [[one] for one in curves if "qx" in one.points]
    if len(patterns) > MAX_PANELS:
        raise InputError(f"a figure holds at most {MAX_PANELS} patterns, not {len(patterns)}")
    rows = [(_draw_curves, group) for group in groups if group] + [(_draw_pattern, one) for one in patterns]
    figure = _new_figure(figsize=(13 if patterns else 7, (4 if patterns else 5.5) * len(rows)))
    for panel, (draw, group) in zip(figure.subfigures(len(rows), squeeze=False).flat, rows, strict=True):
        draw(panel, group)
    return figure


def plot_corner(samples: Mapping[str, Array]) -> "Figure":
    count = len(samples)
    if count > MAX_PANELS:
        raise InputError(f"a corner plot holds at most {MAX_PANELS} quantities, not {count}; name those to show")
    figure = _new_figure(figsize=(1.5 + 1.7 * count,) * 2)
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
