"""Reads the data objects of sasdata and of sasmodels, which have the same attributes.

This module only finds the arrays. The C++ library then applies the rules that it applies to the columns of a file.
"""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._errors import DataError, InputError
from ._points import COORDINATES, Array, numbers

MaskMeaning = Literal["keep", "drop"]

_ALMOST_ZERO = 1e-200


def _is_pattern(data: Any) -> bool:
    return hasattr(data, "qx_data")


def _is_of_sasmodels(data: Any) -> bool:
    return any(one.__module__.startswith("sasmodels.") for one in type(data).__mro__)


def _arrays(data: Any, **attributes: str) -> dict[str, Any]:
    found = {name: getattr(data, attribute, None) for name, attribute in attributes.items()}
    return {name: numbers(name, values).ravel() for name, values in found.items() if values is not None}


def _acceptance_in_radians(data: Any) -> float:
    angle, unit = data.sample.zacceptance
    if not unit or unit == "radians":
        return float(angle)
    from sasdata.data_util.nxsunit import Converter

    try:
        return float(Converter(unit)(angle, units="radians"))
    except (KeyError, ValueError):
        raise DataError(f"the acceptance is in {unit!r}, which is not a unit of angle") from None


def _points_and_units(data: Any) -> tuple[dict[str, Any], dict[str, str]]:
    """The points as the object has them, and their units."""
    unit = getattr(data, "_xunit", None) or ""
    # sasmodels has no other unit, and does not always state it.
    q_unit = {"q_unit": unit or ("1/A" if _is_of_sasmodels(data) else getattr(data, "Q_unit", None) or "")}
    if _is_pattern(data):
        return _arrays(data, qx="qx_data", qy="qy_data", dq_parallel="dqx_data", dq_perpendicular="dqy_data"), q_unit
    if not all(hasattr(data, name) for name in ("x", "y", "dy")):
        raise DataError(f"data must be a DataSet or a data object of sasdata, not {type(data).__name__}")
    if getattr(data, "isSesans", False):
        points = _arrays(data, spin_echo_length="x") | _arrays(data.source, wavelength="wavelength")
        units = {"length_unit": unit, "wavelength_unit": data.source.wavelength_unit or ""}
        return points | {"acceptance": _acceptance_in_radians(data)}, units
    if getattr(data, "oriented", False):
        raise DataError("a slit on an oriented sample is not supported; use sasmodels, after install()")
    return _arrays(data, q="x", dq="dx", slit_length="dxl", slit_width="dxw"), q_unit


def _masked_by_mask(data: Any, meaning: MaskMeaning | None) -> NDArray[np.bool_]:
    mask: NDArray[np.bool_] = np.ravel(data.mask).astype(bool)
    if meaning is None and _is_pattern(data) and not _is_of_sasmodels(data):
        # sasdata marks the pixels to keep. sasmodels' load_data inverts that in place, and leaves no sign of it.
        if not mask.all():
            raise DataError(
                f"this pattern's mask is true for {np.count_nonzero(mask)} of {mask.size} pixels, which may be those "
                'to keep or those to drop; use sas.from_sasdata(data, mask="keep") if sasdata loaded it, or '
                'mask="drop" if it came from sasmodels\' load_data'
            )
        meaning = "keep"
    return ~mask if meaning == "keep" else mask


def _masked(data: Any, points: dict[str, Any], meaning: MaskMeaning | None) -> Array:
    """1 for each point that the object's mask, `qmin` or `qmax` leaves out."""
    if "spin_echo_length" in points:
        return np.zeros(0)
    q = np.hypot(points["qx"], points["qy"]) if _is_pattern(data) else points["q"]
    masked = (q < getattr(data, "qmin", -np.inf)) | (q > getattr(data, "qmax", np.inf))
    if getattr(data, "mask", None) is not None:
        if np.size(data.mask) != q.size:
            raise DataError(f"the mask has {np.size(data.mask)} entries for {q.size} points")
        masked |= _masked_by_mask(data, meaning)
    return numbers("the mask", masked)


def points_of(data: Any) -> dict[str, Any]:
    """The keywords of an `Evaluator` for all of the object's points, whatever its intensities and its mask are."""
    points, units = _points_and_units(data)
    coordinates = [name for name in COORDINATES if name in points]
    for name in coordinates:
        if not np.isfinite(points[name]).all():
            raise InputError(f"the data hold a value of {name} that is not finite")
        # The rules for files drop a point at 0, but a model can be evaluated there.
        points[name][points[name] == 0] = _ALMOST_ZERO
    ones = np.ones(points[coordinates[0]].size)
    converted: dict[str, Any] = _native.make_data_set(points, units, ones, np.zeros(0), np.zeros(0), "")["points"]
    for name in coordinates:
        converted[name][points[name] == _ALMOST_ZERO] = 0
    return converted


def fields_of(data: Any, meaning: MaskMeaning | None) -> dict[str, Any]:
    """The fields of a DataSet."""
    points, units = _points_and_units(data)
    if _is_pattern(data):
        values, unit = _arrays(data, intensity="data", error="err_data"), getattr(data, "_zunit", None)
    else:
        values, unit = _arrays(data, intensity="y", error="dy"), getattr(data, "_yunit", None)
    if "intensity" not in values:
        raise DataError("the data have no intensities")
    title = str(getattr(data, "title", None) or getattr(data, "filename", None) or "")
    return _native.make_data_set(
        points,
        units | {"intensity_unit": unit or ""},
        values["intensity"],
        values.get("error", np.zeros(0)),
        _masked(data, points, meaning),
        title.encode(errors="replace").decode(),
    )
