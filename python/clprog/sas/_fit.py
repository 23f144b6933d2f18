"""Least-squares fits."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from ._data import DataSet
from ._engine import Options
from ._model import Value, WeightTable, table
from ._points import Array
from ._problem import Problem, count, remarks, solve

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class FittedCurve:
    """The best model of one data set."""

    name: str
    data: DataSet
    """The points that were fitted."""
    values: dict[str, Value]
    """The fixed, fitted and tied values, ready for an `Evaluator`."""
    intensity: Array
    chi2: float
    properties: dict[str, float]
    """As from `Evaluator.properties`."""

    def __repr__(self) -> str:
        return f"<FittedCurve {self.name!r}: χ² = {self.chi2:.6g} over {self.intensity.size} points>"


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """The result of `fit`. Its dicts hold the free parameters, and then the derived quantities."""

    best: dict[str, float]
    standard_error: dict[str, float]
    """Infinite if the data say nothing of a parameter, and NaN for a whole number."""
    free: list[str]
    """The names of the free parameters, in the order of `correlation`."""
    correlation: Array
    chi2_reduced: float
    converged: bool
    evaluations: int
    minima: list[tuple[dict[str, float], float]]
    """The values and the reduced χ² of each distinct minimum that was found, best first."""
    curves: list[FittedCurve]
    """One for each data set."""
    warnings: list[str]
    notices: list[str]

    def __repr__(self) -> str:
        points = sum(curve.intensity.size for curve in self.curves)
        state = "" if self.converged else ", not converged"
        rows = [(name, f"{value:.6g}", f"± {self.standard_error[name]:.2g}") for name, value in self.best.items()]
        heading = f"Fit of {points} points: reduced χ² = {self.chi2_reduced:.4g}{state}"
        return "\n".join([heading, *table(rows), *remarks(self.warnings, self.notices)])

    def plot(self) -> "Figure":
        """Draws the data, the model and the residuals in a new matplotlib figure."""
        from ._plots import plot_fit

        return plot_fit(self.curves)


def fit(
    problem: Problem,
    *,
    starts: int = 1,
    local: bool = False,
    max_iterations: int = 200,
    device: str = "",
    precision: str | None = None,
    tolerance: float = 1e-6,
) -> Fit:
    """Fits a problem file, or a dict with the same keys, by least squares. Raises InputError.

        fit({"model": "sphere", "values": {"radius": {"range": [10, 200]}, "scale": {}}, "data": [curve]})

    A data set of a dict, or its "points", may be a `DataSet` or a sasdata object. Its "points" may hold arrays.

    A parameter with no start is searched for. With more `starts`, all of them are; with `local`, none is.
    `max_iterations` is for each start. The other options are those of `Evaluator`.
    """
    settings = count("starts", starts), count("max_iterations", max_iterations), bool(local)
    result = solve("fit", problem, Options(device, precision, tolerance), *settings)
    free = result.pop("free")
    quantities = free + result.pop("derived")
    best = {name: value for name, value, _ in quantities}
    for curve in result["curves"]:
        curve["data"] = DataSet(**curve["data"])
        curve["values"] = {k: WeightTable(*v) if isinstance(v, tuple) else v for k, v in curve["values"].items()}
    return Fit(
        best=best,
        standard_error={name: error for name, _, error in quantities},
        free=[name for name, _, _ in free],
        correlation=np.array(result.pop("correlation")).reshape(len(free), len(free)),
        minima=[(dict(zip(best, values, strict=True)), chi2) for values, chi2 in result.pop("minima")],
        curves=[FittedCurve(**curve) for curve in result.pop("curves")],
        **result,
    )
