"""Replaces functions of sasmodels and bumps, and restores them."""

import sys
import types
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from sasmodels import core, direct_model

from . import built_in, engines, notices


class Settings(NamedTuple):
    """What a model keeps from the call of `install` under which it was built."""

    device: str
    converged_resolution: bool


def _copy_of(function: Any) -> Callable[..., Any]:
    return types.FunctionType(function.__code__, function.__globals__, None, function.__defaults__)


their_build_model = _copy_of(core.build_model)
_their_call_kernel = _copy_of(direct_model.call_kernel)

_settings: Settings | None = None
_replaced: dict[tuple[Any, str], Any] = {}


def _replace(owner: Any, name: str, make_new: Callable[[Any], Any]) -> None:
    if (owner, name) not in _replaced:
        original = _replaced[owner, name] = getattr(owner, name)
        setattr(owner, name, make_new(original))


def _asks_for_their_c(dtype: Any) -> bool:
    """A final "!" does, and so does more precision than a double's."""
    name = str(dtype)
    if dtype is None or name in ("default", "fast"):
        return False
    return name.endswith("!") or name == "quad" or np.dtype(dtype).itemsize > 8


def build_model(info: Any, dtype: Any, platform: Any) -> Any:
    from .kernels import KernelModel

    # For a composite, sasmodels comes back here with each part.
    if _settings is not None and info.composition is None and not _asks_for_their_c(dtype):
        objection = built_in.objection(info)
        if not objection:
            return KernelModel(info, _settings)
        notices.say_once((info.id, objection), f"sasmodels evaluates {info.id}, since {objection}")
    return their_build_model(info, dtype, platform)


def call_kernel(calculator: Any, pars: Any, cutoff: float, mono: bool) -> Any:
    if hasattr(calculator, "call_unpacked"):
        return calculator.call_unpacked(pars, cutoff, mono)
    return _their_call_kernel(calculator, pars, cutoff, mono)


# The code of these two runs with sasmodels' globals and defaults, and finds this module through its `_clprog`.


def _forward_build_model(model_info: Any, dtype: Any, platform: Any) -> Any:
    return globals()["_clprog"].build_model(model_info, dtype, platform)


def _forward_call_kernel(calculator: Any, pars: Any, cutoff: float, mono: bool) -> Any:
    return globals()["_clprog"].call_kernel(calculator, pars, cutoff, mono)


def _replace_code(function: Any, forward: Callable[..., Any]) -> None:
    """The code is replaced, not the name, for the sake of those who have already imported the function."""
    function.__globals__["_clprog"] = sys.modules[__name__]
    _replace(function, "__code__", lambda _: forward.__code__)


def _forget_sasview_models() -> None:
    """SasView's wrapper keeps each built model in its class."""
    wrapper = sys.modules.get("sasmodels.sasview_model")
    classes = [wrapper.SasviewModel] if wrapper and hasattr(wrapper, "SasviewModel") else []
    for one in classes:
        one._model = None
        classes.extend(one.__subclasses__())


def open_resolution_seam() -> None:
    from .converged import with_converged_resolution

    _replace(direct_model.DataMixin, "_calc_theory", with_converged_resolution)


def _restore() -> None:
    while _replaced:
        (owner, name), original = _replaced.popitem()
        setattr(owner, name, original)


def open_seams(settings: Settings, populations: bool) -> None:
    global _settings
    if populations:
        from bumps.fitters import FitDriver

        from .populations import with_batches
    _restore()
    _settings = settings
    _replace_code(core.build_model, _forward_build_model)
    _replace_code(direct_model.call_kernel, _forward_call_kernel)
    if settings.converged_resolution:
        open_resolution_seam()
    if populations:
        _replace(FitDriver, "fit", with_batches)
    _forget_sasview_models()


def close_seams() -> None:
    global _settings
    _restore()
    _settings = None
    _forget_sasview_models()
    engines.forget()
    notices.forget()
