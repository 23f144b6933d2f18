"""Hands a problem to the libraries. A dict goes to the reader of problem files, so both follow the same rules."""

import itertools
import math
import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._data import DataSet, as_path, from_sasdata, reading_notices
from ._driver import with_driver
from ._errors import InputError, warn
from ._model import Model, ModelSource, WeightTable
from ._options import is_unicode
from ._points import PROFILES, Profile, Shape, flatten, numbers

Problem = str | os.PathLike[str] | Mapping[str, Any]

_MEASURED = ("intensity", "error", "masked", "title", "assumed_q_unit")


def _plain(value: Any, place: str) -> Any:
    """The value as dicts, lists, flat arrays, floats, bools and bytes. A key whose value is None is left out."""
    if isinstance(value, WeightTable | Profile):
        value = value._asdict()
    if isinstance(value, Mapping):
        entries = ((_text(str(key), place), one) for key, one in value.items() if one is not None)
        return {key: _plain(one, f"{place}[{key!r}]") for key, one in entries}
    if isinstance(value, list | tuple):
        items = [_plain(one, f"{place}[{index}]") for index, one in enumerate(value)]
        return np.array(items) if items and all(isinstance(one, float) for one in items) else items
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, bytes | os.PathLike):
        return os.fsencode(value)
    if isinstance(value, str):
        return _text(value, place).encode()
    array = numbers(place, value)
    if array.ndim == 0:
        return float(array)
    return array if array.ndim == 1 and array.size > 0 else _plain(list(array), place)


def _text(value: str, place: str) -> str:
    if not is_unicode(value):
        raise InputError(f"{place} is not valid UTF-8: {value!r}")
    return value


def _is_masked(masked: Any, shape: Shape) -> NDArray[np.bool_]:
    """A flag for each point, from flags or from indices. Zeros and ones count as flags, and never as indices."""
    size = math.prod(shape)
    given = np.asarray([] if masked is None else masked)
    holds_flags = given.dtype.kind in "biuf" and np.isin(given, (0, 1)).all()
    if holds_flags and given.shape in (shape, (size,)):
        return given.astype(bool).ravel()
    flags = np.zeros(size, bool)
    if given.size == 0:
        return flags
    if holds_flags and (given.dtype == bool or np.unique(given).size < given.size):
        raise InputError(f"'masked' holds flags of the shape {given.shape}, but the points have the shape {shape}")
    if given.dtype.kind not in "iu" or np.squeeze(given).ndim > 1:
        raise InputError("'masked' must be a flat list of indices, or True or False for each point")
    try:
        flags[given.ravel()] = True
    except IndexError as error:
        raise InputError(f"'masked' holds a wrong index: {error}") from None
    return flags


def _points_table(points: Any) -> dict[str, Any]:
    """Arrays of any shape become lists. Masked points are left out, so they may hold NaN."""
    if not isinstance(points, Mapping):
        data = points if isinstance(points, DataSet) else from_sasdata(points)
        points = data.points | {name: getattr(data, name) for name in _MEASURED}
    if points.get("intensity") is None:
        raise InputError("the points of a data set need an 'intensity'")
    lists = {name: value for name, value in points.items() if name not in ("masked", *PROFILES)}
    table, shape = flatten(lists, besides=_MEASURED)
    keep = ~_is_masked(points.get("masked"), shape)
    if not keep.any():
        raise InputError("a data set has no points, or all of them are masked")
    for name, values in table.items():
        if isinstance(values, np.ndarray):
            if (bad := np.flatnonzero(keep & ~np.isfinite(values))).size:
                raise InputError(f"{name} is {values[bad[0]]} at point {bad[0]}; mask that point, or leave it out")
            table[name] = values[keep]
    for name in points.keys() & PROFILES:
        is_for_each_point = isinstance(points[name], list) and len(points[name]) == keep.size
        table[name] = list(itertools.compress(points[name], keep)) if is_for_each_point else points[name]
    return table


def _data_table(entry: Any) -> Mapping[str, Any]:
    if not isinstance(entry, Mapping):
        entry = {"file" if isinstance(entry, str | os.PathLike) else "points": entry}
    if isinstance(entry.get("file"), str):
        entry = {**entry, "file": os.fsencode(entry["file"])}  # the name of a file need not be UTF-8
    return dict(entry) if entry.get("points") is None else {**entry, "points": _points_table(entry["points"])}


def _with_model_copied(table: Mapping[str, Any], copies: dict[ModelSource, tuple[str, Any]]) -> Mapping[str, Any]:
    """A loaded model is handed over as its text, as in a saved fit. `copies` collects them."""
    model = table.get("model")
    if not isinstance(model, Model):
        return {**table, "model": os.fsencode(model)} if isinstance(model, str) else table
    source = model.source
    if source not in copies:
        copies[source] = _native.copy_model(source)
    return {**table, "model": copies[source][0], "model_copy": list(copies).index(source)}


def _document_of(problem: Mapping[str, Any]) -> Any:
    data = problem.get("data")
    if data is None:
        raise InputError("a problem needs 'data'")
    copies: dict[ModelSource, tuple[str, Any]] = {}
    entries = data if isinstance(data, list | tuple) else [data]
    tables = [_with_model_copied(_data_table(entry), copies) for entry in entries]
    document = {**_with_model_copied(problem, copies), "data": tables}
    if copies:
        document["model_copies"] = [texts for _, texts in copies.values()]
    return _plain(document, "problem")


def _run(solver: str, *arguments: Any) -> dict[str, Any]:
    result: dict[str, Any] = getattr(_native, solver)(*arguments)
    return result


def solve(solver: str, problem: Problem, *settings: Any) -> dict[str, Any]:
    """Calls `_native.fit` or `_native.sample`, and issues the result's warnings."""
    given = _document_of(problem) if isinstance(problem, Mapping) else as_path("a problem", problem)
    result = with_driver(_run, solver, given, *settings)
    curves = result["curves" if solver == "fit" else "bands"]
    for curve in curves:
        curve["data"] = DataSet(**curve["data"])
    result["warnings"][:0] = reading_notices([curve["data"] for curve in curves])
    warn(result["warnings"])
    return result
