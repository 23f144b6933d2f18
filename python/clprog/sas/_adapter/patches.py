"""Replaces attributes of sasmodels and bumps, keeps the originals, and restores them."""

import types
from collections.abc import Callable
from typing import Any

from sasmodels import core, direct_model


def _copy_of(function: Any) -> Callable[..., Any]:
    return types.FunctionType(function.__code__, function.__globals__, None, function.__defaults__)


# These are copies, since `hooks` replaces the code within the functions themselves.
original_build_model = _copy_of(core.build_model)
original_call_kernel = _copy_of(direct_model.call_kernel)

_originals: dict[tuple[Any, str], Any] = {}


def replace(owner: Any, name: str, make_replacement: Callable[[Any], Any]) -> None:
    """Sets the attribute to `make_replacement(original)`, unless it is replaced already."""
    if (owner, name) not in _originals:
        original = _originals[owner, name] = getattr(owner, name)
        setattr(owner, name, make_replacement(original))


def restore_all() -> None:
    while _originals:
        (owner, name), original = _originals.popitem()
        setattr(owner, name, original)
