"""Hands a problem to the libraries. A dict becomes the text of a problem file, so that one reader knows the rules."""

import itertools
import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import tomli_w

from . import _native
from ._data import as_data_set
from ._driver import with_driver
from ._errors import InputError, warn
from ._model import Model, WeightTable
from ._points import PROFILES, Profile, flatten, numbers

Problem = str | os.PathLike[str] | Mapping[str, Any]


def _plain(value: Any, place: str) -> Any:
    """The value in the types that TOML has. A key whose value is None is left out."""
    if isinstance(value, WeightTable | Profile):
        value = value._asdict()
    if isinstance(value, Mapping):
        return {str(key): _plain(one, f"{place}[{key!r}]") for key, one in value.items() if one is not None}
    if isinstance(value, list | tuple):
        return [_plain(one, f"{place}[{index}]") for index, one in enumerate(value)]
    if isinstance(value, Model):
        return value.expression
    if isinstance(value, str | os.PathLike):
        return os.fspath(value)
    return numbers(place, value).tolist()


def _points_table(points: Any) -> dict[str, Any]:
    """Arrays of any shape become lists. Masked points are left out, so they may hold NaN."""
    if not isinstance(points, Mapping):
        data = as_data_set(points)
        points = data.points | {name: getattr(data, name) for name in ("intensity", "error", "masked", "title")}
    if points.get("intensity") is None:
        raise InputError("the points of a data set need an 'intensity'")
    table, shape = flatten({name: value for name, value in points.items() if name not in ("masked", *PROFILES)})
    keep = np.ones(shape, bool).ravel()
    if (masked := points.get("masked")) is not None and np.size(masked):
        try:
            keep[np.ravel(masked)] = False
        except IndexError as error:
            raise InputError(f"'masked' must hold indices, or True or False for each point: {error}") from None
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
    if isinstance(entry, str | os.PathLike):
        return {"file": entry}
    if not isinstance(entry, Mapping):
        entry = {"points": entry}
    return entry if entry.get("points") is None else {**entry, "points": _points_table(entry["points"])}


def _text_of(problem: Mapping[str, Any]) -> str:
    data = problem.get("data")
    if data is None:
        raise InputError("a problem needs 'data'")
    tables = [_data_table(entry) for entry in (data if isinstance(data, list | tuple) else [data])]
    return tomli_w.dumps(_plain({**problem, "data": tables}, "problem"))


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
    path, text = (Path(), _text_of(problem)) if isinstance(problem, Mapping) else (Path(problem), "")
    try:
        result = with_driver(_run, solver, path, text, *settings)
    except InputError as error:
        raise InputError(_without_line_number(str(error), text) if text else str(error)) from None
    warn(result["warnings"])
    return result


def count(name: str, value: Any) -> int:
    if not isinstance(value, int | np.integer) or not 0 <= value < 2**64:
        raise InputError(f"{name} must be a whole number from 0 to 2**64 - 1, not {value!r}")
    return int(value)


def remarks(warnings: list[str], notices: list[str]) -> list[str]:
    return [f"warning: {one}" for one in warnings] + [f"note: {one}" for one in notices]
