"""A model bound to points."""

import os
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from . import _sasdata
from ._data import DataSet
from ._engine import Engine
from ._errors import InputError, warn
from ._model import Model, Value, WeightTable
from ._options import count, evaluator_options
from ._points import Array, PointValue, flatten


@dataclass(frozen=True, eq=False)
class FormFactor:
    """Means over dispersity and orientation, before scale, background and resolution."""

    mean_amplitude: Array | None
    """None for a pattern, or if the model has no amplitude."""
    mean_square: Array
    form_volume: float
    shell_volume: float
    effective_radius: float
    """0 if no mode was asked for."""


class Evaluator:
    """A model bound to points on a device. Call it with the parameters that differ from their defaults.

        spheres = Evaluator("sphere", q=q, dq=0.05 * q)
        intensity = spheres(radius=60, radius_pd=0.1)

    The points are one of these. Arrays broadcast together, and a result has their shape.

    - A curve: `q`, and optionally `dq`, or `slit_length` and `slit_width`, or `resolution_profile` and
      `length_profile`. `sample_thickness`, `wavelength` and `transmission` add multiple scattering.
    - A pattern: `qx` and `qy`, and optionally `dq_parallel` and `dq_perpendicular`.
    - SESANS: `spin_echo_length` and `wavelength`, and optionally `acceptance`.
    - `data`: those of a `DataSet` or a sasdata object, with its resolution. Other keywords replace its own.

    `device` is an id from `devices()`, "gpu", "cpu" or part of a name. `precision` is "double", "single" or "fast".
    `tolerance` is the relative error allowed in the sums, and `cutoff` the weight up to which a point of a
    dispersity list is left out.

    Threads may share an evaluator, and then take turns. It pickles, and works in a forked process.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | Model,
        q: ArrayLike | None = None,
        *,
        data: Any = None,
        device: str = "",
        precision: str | None = None,
        tolerance: float = 1e-6,
        cutoff: float = 0.0,
        **points: PointValue,
    ) -> None:
        self.model = model if isinstance(model, Model) else Model(model)
        if data is not None and q is not None:
            raise InputError("give either q or data")
        of_data = {} if data is None else data.points if isinstance(data, DataSet) else _sasdata.points_of(data)
        fields, self.shape = flatten({"q": q} | of_data | points)
        self._engine = Engine(self.model.source, fields, evaluator_options(device, precision, tolerance, cutoff))
        self._call("describe")

    def __call__(self, **parameters: Value) -> Array:
        """The intensity in 1/cm, or in 1/(Å² cm) for SESANS. It is finite, or else InputError is raised."""
        intensity: Array = self._call("evaluate", parameters, True)
        return intensity.reshape(self.shape)

    def many(self, **parameters: ArrayLike | WeightTable) -> Array:
        """Evaluates many sets at once. The parameters' arrays broadcast together, and their axes come first.

        A set that is refused does not spoil the others: its values are NaN, and a warning says why.
        """
        curves, warnings = self._engine.many(parameters, True)
        warn(warnings)
        return curves.reshape(curves.shape[:-1] + self.shape)

    def form_factor(self, radius_mode: int = 0, **parameters: Value) -> FormFactor:
        """The form factor of a single model, or of the P in P@S.

        `radius_mode` counts from 1 in the `radius_effective_modes` of the model's first component.
        """
        amplitude, square, *sizes = self._call("form_factor", parameters, count("radius_mode", radius_mode, 31), True)
        shaped = None if amplitude is None else amplitude.reshape(self.shape)
        return FormFactor(shaped, square.reshape(self.shape), *sizes)

    def parts(self, **parameters: Value) -> dict[str, Array]:
        """What the result is made of: each summand of a sum, and the "P", "S" and "beta" of each P@S."""
        return {name: values.reshape(self.shape) for name, values in self._call("parts", parameters).items()}

    def properties(self, **parameters: Value) -> dict[str, float]:
        """Evaluates, and gives "tau" if there is multiple scattering and "order_parameter" for an orientation law."""
        found: dict[str, float] = self._call("properties", parameters)
        return found

    @property
    def device(self) -> str:
        """The name of the device in use."""
        return str(self._engine.call("describe")[0][0])

    @property
    def precision(self) -> str:
        """The precision that was asked for, or else the device's default."""
        return str(self._engine.call("describe")[0][1])

    def __repr__(self) -> str:
        return f"<Evaluator of {self.model.expression} at points of the shape {self.shape}>"

    def _call(self, method: str, *arguments: Any) -> Any:
        result, warnings = self._engine.call(method, *arguments)
        if warnings:
            warn(warnings)
        return result
