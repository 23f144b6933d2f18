"""From the packed arguments of a sasmodels kernel to our parameters."""

import math
from typing import Any

from .._errors import InputError
from .._model import WeightTable
from .._points import Array
from .cutoff import trimmed

# Too small to scatter. In a mixture with a magnetic part, sasmodels weighs the spin states of the other parts too.
_LEAST_MOMENT = 1e-30


class Layout:
    """Where one model's values lie: scale, background, its own parameters, the magnetic ones, and then the lists."""

    def __init__(self, table: Any, is_pattern: bool) -> None:
        parameters = table.call_parameters
        own_end = 2 + table.npars
        # A curve is averaged over all directions, so even an angle beyond its limits is harmless.
        used = [(k, one) for k, one in enumerate(parameters[:own_end]) if is_pattern or one.type != "orientation"]
        self._scalars = [(k, one.name) for k, one in used]
        self._lists = [(k - 2, one.name, one.type == "orientation") for k, one in used if one.polydisperse]
        self._magnetic = [(k, one.name) for k, one in enumerate(parameters) if k >= own_end and is_pattern]
        self._moments = [name.removesuffix("_M0") for _, name in self._magnetic if name.endswith("_M0")]
        self._polar_angle: int = table.theta_offset
        self._scalar_count: int = table.nvalues

    @property
    def can_be_magnetic(self) -> bool:
        return bool(self._moments)

    def unpack(self, details: Any, values: Array, cutoff: float, magnetic: bool) -> dict[str, Any]:
        """Raises InputError for a list that is left empty."""
        flat = values.tolist()
        parameters = {name: flat[k] for k, name in self._scalars}
        lengths, offsets, to_weights = details.length.tolist(), details.offset.tolist(), int(details.num_weights)
        for k, name, is_angle in self._lists:
            start = self._scalar_count + offsets[k]
            end = start + lengths[k]
            if end == start + 1 and flat[start + to_weights] > cutoff and not (is_angle and flat[start]):
                if not is_angle:
                    parameters[name] = flat[start]  # a size's one point overrides its value
                continue
            points = flat[start:end]
            weights = trimmed(points, flat[start + to_weights : end + to_weights], cutoff, k == self._polar_angle)
            if not any(weights):
                raise InputError(f"the distribution of {name} has no point within its limits and above the cutoff")
            parameters[name + "_pd"] = WeightTable(points, weights)
        if magnetic:
            parameters |= self._magnetism({name: flat[k] for k, name in self._magnetic})
        return parameters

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
