"""A whole model of sasmodels, composite or not, as one expression of ours."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from sasmodels.mixture import MixtureModel
from sasmodels.product import ProductModel

from .._engine import Engine
from .._options import EvaluatorOptions
from .._points import flatten
from .built_in import has_our_parameters
from .engines import engine_for
from .kernels import KernelModel

_LOOSEST_FIRST = "+*@"


class Expression(NamedTuple):
    text: str
    options: EvaluatorOptions
    converged_resolution: bool

    def engine(self, points: Mapping[str, Any], cutoff: float) -> Engine:
        return engine_for(self.text, self.options._replace(cutoff=float(cutoff)), flatten(points)[0])


def _expression(model: Any, operators: str) -> Expression | None:
    """Expressions have no brackets, so each level may use only the operators that bind tighter than the last."""
    if isinstance(model, KernelModel):
        return Expression(model.name, model.options, model.settings.converged_resolution)
    if type(model) is ProductModel:
        operator, models = "@", [model.P, model.S]
    elif type(model) is MixtureModel:
        operator, models = model.info.operation, model.parts
    else:
        return None
    parts = [part for one in models if (part := _expression(one, operators.partition(operator)[2]))]
    if operator not in operators or len(parts) < len(models):
        return None
    return parts[0]._replace(text=operator.join(part.text for part in parts))


def expression_of(model: Any) -> Expression | None:
    """None unless every part is ours, and the parameters have the same names."""
    found = _expression(model, _LOOSEST_FIRST)
    return found if found and has_our_parameters(model.info, found.text) else None


def our_values(pars: Mapping[str, Any]) -> dict[str, Any]:
    """Keeps sasmodels' meanings: a width with no `_pd_n` is no spread, and a structure factor mode above 0 is 1."""
    counts = {f"{name}_n": 0 for name in pars if name.endswith("_pd")}
    modes = {name: 1.0 * np.greater(pars[name], 0) for name in pars if name.endswith("structure_factor_mode")}
    return counts | dict(pars) | modes
