"""Where a model is evaluated: from keyword arguments to the flat lists that the libraries take."""

from collections.abc import Mapping
from typing import Any, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

Array = NDArray[np.float64]
Shape = tuple[int, ...]

COORDINATES = (("q",), ("qx", "qy"), ("spin_echo_length",))


class PointSettings(TypedDict, total=False):
    """All the keywords of points but `q`. bindings/conversions.cpp says which of them go together."""

    dq: ArrayLike | None
    slit_length: ArrayLike | None
    slit_width: ArrayLike | None
    qx: ArrayLike
    qy: ArrayLike
    dq_parallel: ArrayLike | None
    dq_perpendicular: ArrayLike | None
    spin_echo_length: ArrayLike
    wavelength: ArrayLike
    acceptance: float


def numbers(name: str, value: Any) -> Array:
    """A copy of the value as an array of doubles."""
    if np.ma.is_masked(value):
        raise InputError(f"{name} has masked entries; leave them out")
    try:
        return np.asarray(value).astype(np.float64, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must hold real numbers: {error}") from None


def common_shape(arrays: Mapping[str, Array]) -> Shape:
    try:
        return np.broadcast_shapes(*(array.shape for array in arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise InputError(f"these shapes do not broadcast together: {shapes}") from None


def flatten(points: Mapping[str, Any]) -> tuple[dict[str, Any], Shape]:
    """Returns the points as flat arrays, and the shape of a result. Words and single settings stay as they are."""
    given = {name: value for name, value in points.items() if value is not None}
    coordinates = tuple(name for kind in COORDINATES for name in kind if name in given)
    if coordinates not in COORDINATES:
        raise InputError("give the points as q, as qx and qy, or as spin_echo_length")
    arrays = {name: numbers(name, value) for name, value in given.items() if not isinstance(value, str)}
    if words := [name for name in coordinates if name not in arrays]:
        raise InputError(f"{words[0]} must hold real numbers, not text")
    shape = common_shape({name: arrays[name] for name in coordinates})
    for name, array in arrays.items():
        if common_shape({"the points": np.broadcast_to(0.0, shape), name: array}) != shape:
            raise InputError(f"{name} has the shape {array.shape}, but the points have {shape}")
        is_single = array.ndim == 0 and PointSettings.__annotations__.get(name) is float
        given[name] = float(array) if is_single else np.broadcast_to(array, shape).ravel()
    return given, shape
