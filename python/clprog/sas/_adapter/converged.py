"""The option that smears with our converged integrals, for `DirectModel` and bumps' `Experiment`."""

import functools
from collections.abc import Callable
from typing import Any

from sasmodels import direct_model, resolution, resolution2d, sesans

from .._errors import Error
from .._sasdata import points_of
from . import patches
from .expression import Expression, expression_of, our_values
from .kernels import KernelModel
from .notices import pass_on, say_once
from .settings import Settings


def smeared_points(calculator: Any) -> dict[str, Any] | None:
    """None for a resolution of another type. Scripts assign their own, even between calls."""
    theirs = calculator.resolution
    kind = type(theirs)
    if kind is resolution.Pinhole1D:
        return {"q": theirs.q, "dq": theirs.q_width}
    if kind is resolution.Slit1D:
        return {"q": theirs.q, "slit_length": theirs.q_length, "slit_width": theirs.q_width}
    if kind is resolution2d.Pinhole2D and theirs.coords == "polar" and theirs.nsigma == resolution2d.NSIGMA:
        widths = {"dq_parallel": theirs.dqx_data, "dq_perpendicular": theirs.dqy_data}
        return {"qx": theirs.qx_data, "qy": theirs.qy_data} | widths
    if kind is sesans.SesansTransform and theirs.q is calculator._data.x:
        return points_of(calculator._data)
    return None


def _wants_converged_resolution(model: Any) -> bool:
    parts = getattr(model, "parts", None) or [getattr(model, name) for name in "PS" if hasattr(model, name)]
    return any(map(_wants_converged_resolution, parts)) or isinstance(model, ConvergedKernelModel)


def _smeared(calculator: Any, expression: Expression | None, pars: dict[str, Any], cutoff: float) -> Any:
    points = smeared_points(calculator)
    if expression is None:
        raise Error("clprog cannot evaluate the whole model")
    if points is None:
        raise Error(f"clprog has no integral for this {type(calculator.resolution).__name__}")
    intensity, warnings = expression.engine(points, cutoff).call("evaluate", our_values(pars), False)
    pass_on(expression.text, warnings)
    return intensity


def _with_converged_resolution(their_theory: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(their_theory)
    def theory(calculator: Any, pars: dict[str, Any], cutoff: float = 0.0) -> Any:
        # This checks the names, and leaves the unsmeared values and the parts where plots look for them.
        theirs = their_theory(calculator, pars, cutoff)
        model = calculator._model
        if type(calculator.resolution) is resolution.Perfect1D or not _wants_converged_resolution(model):
            return theirs
        try:
            return _smeared(calculator, expression_of(model), pars, cutoff)
        except Error as error:
            name = model.info.id
            say_once((name, "resolution"), f"sasmodels smears {name} wherever clprog cannot. The first cause: {error}")
            return theirs

    return theory


def replace_resolution() -> None:
    patches.replace(direct_model.DataMixin, "_calc_theory", _with_converged_resolution)


class ConvergedKernelModel(KernelModel):
    """A model built under this option. It replaces the resolution in any process into which it is unpickled."""

    def __init__(self, info: Any, settings: Settings) -> None:
        super().__init__(info, settings)
        replace_resolution()
