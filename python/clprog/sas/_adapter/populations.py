"""The option that evaluates a whole population of bumps as one batch.

bumps asks for one point at a time, through its own bounds, priors and constraints. So the population goes through it
twice: first to note what each experiment is asked for, and then, after the batch, to answer.
"""

import contextlib
import functools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from sasmodels.direct_model import DataMixin

from .._errors import Error
from .converged import smeared_points
from .expression import Expression, expression_of, our_values
from .notices import pass_on, say_once


class _Batch:
    """The requests that one population makes of one experiment."""

    def __init__(self, experiment: Any, expression: Expression) -> None:
        self.experiment = experiment
        self._expression = expression
        self._names: list[str] = []
        self._curves: dict[tuple[Any, ...], Any] = {}
        self._smeared = smeared_points(experiment) if expression.converged_resolution else None

    def note(self, pars: dict[str, Any], cutoff: float = 0.0) -> Any:
        self._names = list(pars)
        self._curves[tuple(pars.values())] = None
        return self.experiment.Iq

    def evaluate(self) -> None:
        if not self._curves:
            return
        columns = dict(zip(self._names, zip(*self._curves, strict=True), strict=True))
        values = our_values({name: column if len(set(column)) > 1 else column[0] for name, column in columns.items()})
        points = self._smeared
        if points is None:
            q = self.experiment.resolution.q_calc
            points = {"q": q} if isinstance(q, np.ndarray) else dict(zip(("qx", "qy"), q, strict=False))
            values["background"] = 0.0  # sasmodels adds it after smearing
        try:
            curves, warnings = self._expression.engine(points, self.experiment.cutoff).many(values, False)
        except Error as error:
            text = self._expression.text
            say_once((text, "batch"), f"a population of {text} is evaluated point by point, since {error}")
            return
        pass_on(self._expression.text, [one for one in warnings if "were refused" not in one])
        self._curves = dict(zip(self._curves, np.atleast_2d(curves), strict=False))

    def answer(self, pars: dict[str, Any], cutoff: float = 0.0) -> Any:
        curve = self._curves.get(tuple(pars.values()))
        if curve is None or np.isnan(curve[:1]).any():
            return DataMixin._calc_theory(self.experiment, pars, cutoff)
        if self._smeared is not None:
            return curve
        return self.experiment.resolution.apply(curve) + (
            0 if self.experiment.data_type == "sesans" else pars["background"]
        )


@contextlib.contextmanager
def _theory_from(batches: Sequence[_Batch], method: Callable[..., Any]) -> Iterator[None]:
    for batch in batches:
        batch.experiment._calc_theory = functools.partial(method, batch)
    try:
        yield
    finally:
        for batch in batches:
            del batch.experiment._calc_theory
            batch.experiment.update()  # drops the theory that it has cached


def _map(problem: Any, expressions: dict[Any, Expression], points: Sequence[Any]) -> list[float]:
    batches = [_Batch(experiment, expression) for experiment, expression in expressions.items()]
    with _theory_from(batches, _Batch.note):
        for point in points:
            problem.nllf(point)
    for batch in batches:
        batch.evaluate()
    with _theory_from(batches, _Batch.answer):
        return [problem.nllf(point) for point in points]


def _expressions(problem: Any) -> dict[Any, Expression]:
    """Empty unless every model of the problem is an experiment of sasmodels that we can evaluate whole."""
    found = {}
    for one in list(getattr(problem, "models", [])):
        is_usual = getattr(type(one), "_calc_theory", None) is DataMixin._calc_theory
        expression = expression_of(one._model) if is_usual else None
        if expression is None:
            return {}
        found[one] = expression
    return found


def with_batches(their_fit: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(their_fit)
    def fit(driver: Any, *arguments: Any, **keywords: Any) -> Any:
        their_mapper = driver.mapper
        if expressions := _expressions(driver.problem):
            driver.mapper = functools.partial(_map, driver.problem, expressions)
        else:
            say_once(
                "populations", "this fit goes point by point, since it is not all Experiments with built-in models"
            )
        try:
            return their_fit(driver, *arguments, **keywords)
        finally:
            driver.mapper = their_mapper

    return fit
