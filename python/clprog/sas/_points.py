"""Where a model is evaluated: from keyword arguments to the flat lists that the libraries take."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._errors import InputError

Array = NDArray[np.float64]
Shape = tuple[int, ...]

COORDINATES = (("q",), ("qx", "qy"), ("spin_echo_length",))
PROFILES = ("resolution_profile", "length_profile")


class Profile(NamedTuple):
    """A measured resolution function. It is linear between its rising offsets, and its area does not matter."""

    offset: ArrayLike
    weight: ArrayLike


class PointSettings(TypedDict, total=False):
    """All the keywords of points but `q`. bindings/points.cpp says which of them go together."""

    dq: ArrayLike | None
    slit_length: ArrayLike | None
    slit_width: ArrayLike | None
    resolution_profile: Profile | Sequence[Profile] | None
    length_profile: Profile | Sequence[Profile] | None
    sample_thickness: float | None
    transmission: str | None
    qx: ArrayLike
    qy: ArrayLike
    dq_parallel: ArrayLike | None
    dq_perpendicular: ArrayLike | None
    spin_echo_length: ArrayLike
    wavelength: ArrayLike | None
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


def _profiles(name: str, value: Any) -> list[Profile]:
    profiles = [value] if isinstance(value, Profile) else value
    if not isinstance(profiles, list | tuple) or not all(isinstance(one, Profile) for one in profiles):
        raise InputError(f"{name} must be a Profile, or a list with one for each point")
    return [Profile(numbers(name, one.offset), numbers(name, one.weight)) for one in profiles]


def flatten(points: Mapping[str, Any]) -> tuple[dict[str, Any], Shape]:
    """Returns the points, with flat arrays and lists of profiles, and the shape of a result."""
    given = {name: value for name, value in points.items() if value is not None}
    coordinates = tuple(name for kind in COORDINATES for name in kind if name in given)
    if coordinates not in COORDINATES:
        raise InputError("give the points as q, as qx and qy, or as spin_echo_length")
    shape = common_shape({name: numbers(name, given[name]) for name in coordinates})
    single_numbers = {"acceptance", "sample_thickness", "wavelength" if "q" in given else ""}
    for name, value in given.items():
        if name in PROFILES:
            given[name] = _profiles(name, value)
        elif not isinstance(value, str):
            array = numbers(name, value)
            allowed = () if name in single_numbers else shape
            if common_shape({"the points": np.broadcast_to(0.0, allowed), name: array}) != allowed:
                raise InputError(f"{name} has the shape {array.shape}, which does not fit into {allowed}")
            given[name] = float(array) if name in single_numbers else np.broadcast_to(array, shape).ravel()
    return given, shape
