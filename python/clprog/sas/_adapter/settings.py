"""The options of `install`."""

from typing import NamedTuple


class Settings(NamedTuple):
    """A model keeps these from the call of `install` under which it was built."""

    device: str
    converged_resolution: bool
