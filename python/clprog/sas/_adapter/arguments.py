"""From the arguments of a sasmodels kernel to our parameters."""

import math
from typing import Any

import numpy as np

from .._errors import InputError
from .._model import WeightTable
from .._points import Array
from .cutoff import trimmed

Mesh = list[tuple[float, Any, Any]]  # each parameter's value, points and weights

_COMMON = 2  # scale and background
# In a mixture with a magnetic part, sasmodels weighs the spin states of the other parts too. A moment that is too small
# to scatter makes clprog do the same.
_LEAST_MOMENT = 1e-30


class Layout:
    """Where one model's values lie: scale, background, its own parameters, the magnetic ones, and then the lists."""

    def __init__(self, table: Any, is_pattern: bool) -> None:
        parameters = table.call_parameters
        own_end = _COMMON + table.npars
        # A curve is averaged over all directions, so even an angle beyond its limits is harmless.
        used = [(k, one) for k, one in enumerate(parameters[:own_end]) if is_pattern or one.type != "orientation"]
        self._scalars = [(k, one.name) for k, one in used]
        self._lists = [(k, one.name, one.type == "orientation") for k, one in used if one.polydisperse]
        self._magnetic = [(k, one.name) for k, one in enumerate(parameters) if k >= own_end and is_pattern]
        self._moments = [name.removesuffix("_M0") for _, name in self._magnetic if name.endswith("_M0")]
        self._moment_sizes = [k for k, name in self._magnetic if name.endswith("_M0")]
        self._polar_angle = parameters[_COMMON + table.theta_offset].name if table.theta_offset >= 0 else None
        self._scalar_count: int = table.nvalues

    @property
    def can_be_magnetic(self) -> bool:
        return bool(self._moments)

    def is_magnetic(self, mesh: Mesh) -> bool:
        return any(mesh[k][0] != 0 for k in self._moment_sizes)

    def from_mesh(self, mesh: Mesh, cutoff: float) -> dict[str, Any]:
        """Takes the lists before sasmodels packs them. It is only for values without magnetism."""
        parameters = {name: mesh[k][0] for k, name in self._scalars}
        for k, name, is_angle in self._lists:
            _, points, weights = mesh[k]
            self._add_list(parameters, name, is_angle, points, weights, cutoff)
        return parameters

    def unpack(self, details: Any, values: Array, cutoff: float, magnetic: bool) -> dict[str, Any]:
        flat = values.tolist()
        parameters = {name: flat[k] for k, name in self._scalars}
        lengths, offsets, to_weights = details.length.tolist(), details.offset.tolist(), int(details.num_weights)
        for k, name, is_angle in self._lists:
            start = self._scalar_count + offsets[k - _COMMON]
            end = start + lengths[k - _COMMON]
            self._add_list(
                parameters, name, is_angle, flat[start:end], flat[start + to_weights : end + to_weights], cutoff
            )
        if magnetic:
            parameters |= self._magnetism({name: flat[k] for k, name in self._magnetic})
        return parameters

    def _add_list(
        self, parameters: dict[str, Any], name: str, is_angle: bool, points: Any, weights: Any, cutoff: float
    ) -> None:
        """Raises InputError for a list that is left empty."""
        if len(points) == 1 and weights[0] > cutoff and not (is_angle and points[0]):
            if not is_angle:
                parameters[name] = points[0]  # a size's one point overrides its value
            return
        weights = trimmed(np.asarray(points), np.asarray(weights), cutoff, name == self._polar_angle)
        if not weights.any():
            raise InputError(f"the distribution of {name} has no point within its limits and above the cutoff")
        parameters[name + "_pd"] = WeightTable(points, weights)

    def _magnetism(self, values: dict[str, float]) -> dict[str, float]:
        """sasmodels has already turned each moment's size and two angles into x, y and z."""
        for sld in self._moments:
            names = f"{sld}_M0", f"{sld}_mtheta", f"{sld}_mphi"
            x, y, z = (values[name] for name in names)
            polar, azimuth = math.degrees(math.atan2(math.hypot(x, y), z)), math.degrees(math.atan2(y, x))
            values.update(zip(names, (math.hypot(x, y, z), polar, azimuth), strict=True))
        if self._moments and not any(values[f"{sld}_M0"] for sld in self._moments):
            values[f"{self._moments[0]}_M0"] = _LEAST_MOMENT
        return values
