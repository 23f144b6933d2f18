"""Hands a problem to the libraries. A dict becomes the text of a problem file, so that one reader knows the rules."""

import itertools
import math
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w
from numpy.typing import NDArray

from . import _native
from ._data import DataSet, as_path, from_sasdata, reading_notices
from ._driver import with_driver
from ._errors import InputError, warn
from ._model import Model, ModelSource, WeightTable
from ._options import ReadOptions, count, is_unicode, read_options
from ._points import PROFILES, Profile, Shape, flatten, numbers

Problem = str | os.PathLike[str] | Mapping[str, Any]


def _plain(value: Any, place: str) -> Any:
    """The value in the types that TOML has. A key whose value is None is left out."""
    if isinstance(value, WeightTable | Profile):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(key): _plain(one, f"{place}[{key!r}]") for key, one in value.items() if one is not None}
    if isinstance(value, list | tuple):
        return [_plain(one, f"{place}[{index}]") for index, one in enumerate(value)]
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, str | os.PathLike):
        if not is_unicode(os.fsdecode(value)):
            raise InputError(f"{place} is not valid UTF-8: {value!r}")
        return os.fsdecode(value)
    return numbers(place, value).tolist()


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
        fields = ("intensity", "error", "masked", "title", "assumed_q_unit")
        points = data.points | {name: getattr(data, name) for name in fields}
    if points.get("intensity") is None:
        raise InputError("the points of a data set need an 'intensity'")
    table, shape = flatten({name: value for name, value in points.items() if name not in ("masked", *PROFILES)})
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


def _with_file_read(entry: Mapping[str, Any]) -> dict[str, Any]:
    """TOML cannot hold the name of a file that is not UTF-8, so the points of such a file take its place."""
    rest = {key: value for key, value in entry.items() if value is not None}
    options = read_options(**{key: rest.pop(key) for key in ReadOptions._fields if key in rest})
    index = count("dataset", rest.pop("dataset")) if "dataset" in rest else None
    data = DataSet(**_native.read_data_set(as_path("file", rest.pop("file")), options, index))
    warn(reading_notices([data]))
    return rest | {"points": data}


def _data_table(entry: Any) -> Mapping[str, Any]:
    if not isinstance(entry, Mapping):
        entry = {"file" if isinstance(entry, str | os.PathLike) else "points": entry}
    if isinstance(entry.get("file"), str | os.PathLike) and not is_unicode(os.fsdecode(entry["file"])):
        entry = _with_file_read(entry)
    return dict(entry) if entry.get("points") is None else {**entry, "points": _points_table(entry["points"])}


def _with_model_copied(table: Mapping[str, Any], copies: dict[ModelSource, tuple[str, Any]]) -> Mapping[str, Any]:
    """A model that a string in TOML cannot name is put into the text, as in a saved fit. `copies` collects them."""
    model = table.get("model")
    if model is None or (isinstance(model, str) and is_unicode(model)):
        return table
    source = (model if isinstance(model, Model) else Model(model)).source
    if source not in copies:
        copies[source] = _native.copy_model(source)
    return {**table, "model": copies[source][0], "model_copy": list(copies).index(source)}


def _text_of(problem: Mapping[str, Any]) -> str:
    data = problem.get("data")
    if data is None:
        raise InputError("a problem needs 'data'")
    copies: dict[ModelSource, tuple[str, Any]] = {}
    entries = data if isinstance(data, list | tuple) else [data]
    tables = [_with_model_copied(_data_table(entry), copies) for entry in entries]
    document = {**_with_model_copied(problem, copies), "data": tables}
    if copies:
        document["model_copies"] = [texts for _, texts in copies.values()]
    return tomli_w.dumps(_plain(document, "problem"))


def _without_line_number(message: str, text: str) -> str:
    """The user never sees the text, so the message names the table that the line lies in."""
    found = re.match(r"problem:(\d+): ", message)
    if found is None:
        return message
    headings = [line.strip("[]") for line in text.split("\n")[: int(found[1])] if line.startswith("[")]
    place = f", in {headings[-1]}" if headings else ""
    if headings and headings[-1].split(".")[0] == "data":
        place += f" (data set {headings.count('data')})"
    return f"problem{place}: {message[found.end() :]}"


def _run(solver: str, *arguments: Any) -> dict[str, Any]:
    result: dict[str, Any] = getattr(_native, solver)(*arguments)
    return result


def solve(solver: str, problem: Problem, *settings: Any) -> dict[str, Any]:
    """Calls `_native.fit` or `_native.sample`, and issues the result's warnings."""
    path, text = (Path(), _text_of(problem)) if isinstance(problem, Mapping) else (as_path("a problem", problem), "")
    try:
        result = with_driver(_run, solver, path, text, *settings)
    except InputError as error:
        raise InputError(_without_line_number(str(error), text) if text else str(error)) from None
    curves = result["curves" if solver == "fit" else "bands"]
    for curve in curves:
        curve["data"] = DataSet(**curve["data"])
    result["warnings"][:0] = reading_notices([curve["data"] for curve in curves])
    warn(result["warnings"])
    return result
