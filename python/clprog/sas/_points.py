"""Where a model is evaluated: from keyword arguments to the flat lists that the libraries take."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import InputError

Array = NDArray[np.float64]
Shape = tuple[int, ...]

KEYWORDS = _native.point_keys()
COORDINATES = [name for name, holds in KEYWORDS.items() if holds == "coordinate"]
PROFILES = [name for name, holds in KEYWORDS.items() if holds == "profiles"]


class Profile(NamedTuple):
    """A measured resolution function. It is linear between its rising offsets, and its area does not matter."""

    offset: ArrayLike
    weight: ArrayLike


PointValue = ArrayLike | Profile | Sequence[Profile] | None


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


def flatten(points: Mapping[str, Any], besides: Sequence[str] = ()) -> tuple[dict[str, Any], Shape]:
    """Returns the points, with flat arrays and lists of profiles, and the shape of a result.

    `besides` names what may stand among the keywords of the points, such as intensities.
    """
    given = {name: value for name, value in points.items() if value is not None}
    for name in given:
        if name not in KEYWORDS and name not in besides:
            raise InputError(f"points take {', '.join([*KEYWORDS, *besides])}, but not {name}")
    coordinates = {name: numbers(name, given[name]) for name in COORDINATES if name in given}
    if not coordinates:
        raise InputError("give the points as q, as qx and qy, or as spin_echo_length")
    shape = common_shape(coordinates)
    for name, value in given.items():
        if name in PROFILES:
            given[name] = _profiles(name, value)
        elif not isinstance(value, str):
            array = numbers(name, value)
            if common_shape({"the points": np.broadcast_to(0.0, shape), name: array}) != shape:
                raise InputError(f"{name} has the shape {array.shape}, which does not fit into {shape}")
            is_one_number = array.ndim == 0 and KEYWORDS.get(name) == "numbers"
            given[name] = float(array) if is_one_number else np.broadcast_to(array, shape).ravel()
    return given, shape
