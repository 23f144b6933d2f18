"""Reads the data objects of sasdata and of sasmodels, which have the same attributes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._errors import DataError, warn
from ._points import Array, numbers


def _in_unit(values: Any, unit: str | None, wanted: str) -> Array:
    array = numbers("the data", values)
    if not unit or unit == wanted:
        return array
    from sasdata.data_util.nxsunit import Converter

    try:
        return array * float(Converter(unit)(1.0, units=wanted))
    except (KeyError, ValueError):
        raise DataError(f"the data are in {unit!r}, which cannot be converted to {wanted}") from None


def _lists(data: Any, **attributes: str) -> dict[str, Array]:
    """A resolution that is absent, or 0 throughout, is left out."""
    found = {name: getattr(data, attribute, None) for name, attribute in attributes.items()}
    unit = getattr(data, "_xunit", None)
    return {
        name: _in_unit(values, unit, "1/A").ravel()
        for name, values in found.items()
        if values is not None and (name.startswith("q") or np.any(values))
    }


def spin_echo_points(data: Any) -> dict[str, Any]:
    angle, angle_unit = data.sample.zacceptance
    return {
        "spin_echo_length": _in_unit(data.x, data._xunit, "A"),
        "wavelength": _in_unit(data.source.wavelength, data.source.wavelength_unit, "A"),
        "acceptance": float(_in_unit(angle, angle_unit, "radians")),
    }


def _masked(data: Any, q: Array) -> NDArray[np.bool_]:
    outside: NDArray[np.bool_] = (q < getattr(data, "qmin", 0)) | (q > getattr(data, "qmax", np.inf))
    if getattr(data, "mask", None) is None:
        return outside
    mask: NDArray[np.bool_] = np.ravel(data.mask).astype(bool)
    if not hasattr(data, "qx_data") or type(data).__module__.startswith("sasmodels"):
        return outside | mask
    # sasdata marks the pixels to use. sasmodels' load_data inverts that in place, and leaves no sign of it.
    if 2 * np.count_nonzero(mask) < mask.size:
        warn(
            [
                f"the mask keeps only {np.count_nonzero(mask)} of {mask.size} pixels; if these data came through "
                "sasmodels' load_data, which inverts sasdata's mask, set data.mask = ~data.mask"
            ]
        )
    return outside | ~mask


def fields_of(data: Any) -> dict[str, Any]:
    """The fields of a DataSet, with as many points as the object has."""
    points: dict[str, Any]
    if hasattr(data, "qx_data"):
        points = _lists(data, qx="qx_data", qy="qy_data", dq_parallel="dqx_data", dq_perpendicular="dqy_data")
        masked, intensity, error = _masked(data, np.hypot(points["qx"], points["qy"])), data.data, data.err_data
    elif not all(hasattr(data, name) for name in ("x", "y", "dy")):
        raise DataError(f"data must be a DataSet or a data object of sasdata, not {type(data).__name__}")
    elif getattr(data, "isSesans", False):
        points = spin_echo_points(data)
        masked, intensity, error = np.zeros(len(data.x), bool), data.y, data.dy
    elif getattr(data, "oriented", False):
        raise DataError("a slit on an oriented sample is not supported; use sasmodels, after install()")
    else:
        # As in sasmodels, a pinhole comes before a slit.
        points = _lists(data, q="x") | (_lists(data, dq="dx") or _lists(data, slit_length="dxl", slit_width="dxw"))
        masked, intensity, error = _masked(data, points["q"]), data.y, data.dy
    return {
        "points": points,
        "intensity": np.full(masked.size, np.nan) if intensity is None else numbers("intensity", intensity).ravel(),
        "error": None if error is None or not np.any(error) else numbers("error", error).ravel(),
        "masked": masked,
        "title": str(getattr(data, "title", None) or getattr(data, "filename", None) or ""),
    }
