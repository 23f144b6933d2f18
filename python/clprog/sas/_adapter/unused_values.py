"""Warns of a value that a script gives to `call_kernel`, but that has no effect in sasmodels or in clprog."""

from collections.abc import Mapping
from typing import Any

from .. import _native
from .._errors import Error
from .built_in import has_our_parameters, objection, our_model
from .expression import our_values
from .notices import say_once

_checked: set[tuple[Any, ...]] = set()


def _is_built_in(info: Any) -> bool:
    return all(map(_is_built_in, info.composition[1])) if info.composition else not objection(info)


def warn_of_unused_values(kernel: Any, pars: Mapping[str, Any]) -> None:
    """bumps passes every parameter, so only one that differs from its default counts as set by the user.

    Each choice of names is checked once, since a fit makes thousands of calls.
    """
    info = kernel.info
    defaults = info.parameters.defaults
    changed = [name for name, value in pars.items() if value != defaults.get(name, 0)]
    if (case := (info.id, kernel.dim, *changed)) in _checked:
        return
    _checked.add(case)
    try:
        if not _is_built_in(info) or not has_our_parameters(info, info.id):
            return
        values = our_values({name: pars[name] for name in changed})
        messages = _native.unused_values(our_model(info.id).source, kernel.dim == "2d", values)
    except Error:
        return  # the evaluation itself reports an invalid value
    for message in messages:
        say_once((info.id, message), message)


def forget() -> None:
    _checked.clear()
