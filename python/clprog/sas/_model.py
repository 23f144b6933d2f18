"""What the models and their parameters are. Nothing here touches a device."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, SupportsFloat

from numpy.typing import ArrayLike

from . import _native


class WeightTable(NamedTuple):
    """A distribution of your own, given as the value of `NAME_pd`. The weights need not sum to 1."""

    values: ArrayLike
    weights: ArrayLike


Value = SupportsFloat | str | WeightTable


@dataclass(frozen=True)
class Parameter:
    """One named value of a model."""

    name: str
    units: str
    description: str
    default: float
    low: float
    high: float
    kind: str
    """"size", "sld", "angle", "magnetic" or "other"."""
    dispersible: bool
    """Whether it takes `_pd`, `_pd_n`, `_pd_nsigma` and `_pd_type`."""
    choices: list[str]
    """If there are any, the value is one of them or its index."""


@dataclass(frozen=True)
class Component:
    """What one model of an expression says about itself."""

    name: str
    title: str
    category: str
    description: str
    formula: str
    references: list[str]
    radius_effective_modes: list[str]
    """Mode 1 comes first."""
    structure_factor: bool


class Model:
    """A name such as "cylinder", the path of a model file, or an expression of them with `@`, `*` and `+`.

    `parameters` maps each name to its `Parameter`. `extra_parameters` does so for those that switch on physics which
    sasmodels lacks. `components` lists the models from left to right. Printing a model gives a table of its
    parameters. Raises ModelError.
    """

    def __init__(self, expression: str | os.PathLike[str]) -> None:
        self.expression = os.fspath(expression)
        parameters, extras, components = _native.describe_model(self.expression)
        self.parameters = {one["name"]: Parameter(**one) for one in parameters}
        self.extra_parameters = {one["name"]: Parameter(**one) for one in extras}
        self.components = [Component(**one) for one in components]

    def __repr__(self) -> str:
        return f"Model({self.expression!r})"

    def __str__(self) -> str:
        rows = [
            (one.name, f"{one.default:g}", one.units, f"{one.low:g} to {one.high:g}", one.description)
            for one in (self.parameters | self.extra_parameters).values()
        ]
        return "\n".join([self.expression, *table([("parameter", "default", "units", "limits", ""), *rows])])


def model_names() -> list[str]:
    """The names of the built-in models, in alphabetical order."""
    return _native.model_names()


def table(rows: Sequence[Sequence[str]]) -> Iterable[str]:
    """Lines with the cells in columns."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ("  ".join(["", *map(str.ljust, row, widths)]).rstrip() for row in rows)
