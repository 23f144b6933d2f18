"""Measured data."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from . import _native, _sasdata
from ._errors import warn
from ._points import Array, PointSettings

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True, eq=False, repr=False)
class DataSet:
    """One measured curve, pattern or SESANS scan, in the units that `Evaluator` takes and gives.

    Each keyword of the points is also an attribute, such as `q`, `dq` or `qx`. It is None if these data lack it.
    """

    points: dict[str, Any]
    """The keyword arguments that give an `Evaluator` these points and their resolution."""
    intensity: Array
    error: Array | None = None
    """One standard deviation, or 0 where it is unknown. None if the data have no errors."""
    masked: NDArray[np.bool_] | None = None
    """True for a point that a fit leaves out."""
    title: str = ""
    dropped_rows: int = 0
    """How many rows of the file were left out, since q or I is not finite or q is 0."""
    notices: list[str] = field(default_factory=list)

    def __getattr__(self, name: str) -> Any:
        if name != "q" and name not in PointSettings.__annotations__:
            raise AttributeError(f"a DataSet has no attribute {name!r}")
        return self.points.get(name)

    def __repr__(self) -> str:
        columns = [*self.points, "intensity", *([] if self.error is None else ["error"])]
        return f"<DataSet {self.title!r}: {np.size(self.intensity)} points with {', '.join(columns)}>"

    def plot(self) -> "Figure":
        """Draws the data in a new matplotlib figure."""
        from ._plots import plot_data

        return plot_data(self)


def read_data(file: str | os.PathLike[str], *, q_unit: str = "", columns: str = "") -> list[DataSet]:
    """Every data set of a file, whose format is recognised by its content. Raises DataError.

    `q_unit`, such as "1/nm", is for a file that names none. `columns`, such as "q,I,_,dI", says what a text file's
    columns hold if the file does not.
    """
    sets = [DataSet(**fields) for fields in _native.read_data(Path(file), q_unit, columns)]
    notices = [notice for one in sets for notice in one.notices]
    if dropped := sum(one.dropped_rows for one in sets):
        notices.append(f"left out {dropped} of the rows, since q or I is not finite or q is 0")
    warn(f"{os.fspath(file)}: {notice}" for notice in dict.fromkeys(notices))
    return sets


def as_data_set(data: Any) -> DataSet:
    """Takes a DataSet, or a data object of sasdata or sasmodels."""
    return data if isinstance(data, DataSet) else DataSet(**_sasdata.fields_of(data))
