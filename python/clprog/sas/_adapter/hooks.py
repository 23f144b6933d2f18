"""Makes sasmodels and bumps call clprog, by replacing some of their functions."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from sasmodels import core, direct_model

from . import built_in, engines, notices, patches, unused_values
from .converged import ConvergedKernelModel, replace_resolution
from .kernels import KernelModel
from .populations import with_batches
from .settings import Settings

_settings: Settings | None = None


def _asks_for_their_c(dtype: Any) -> bool:
    """Whether a dtype asks for sasmodels' compiled C: it ends in "!", or is more precise than a double."""
    name = str(dtype)
    if dtype is None or name in ("default", "fast"):
        return False
    return name.endswith("!") or name == "quad" or np.dtype(dtype).itemsize > 8


def build_model(info: Any, dtype: Any, platform: Any) -> Any:
    # For a composite, sasmodels comes back here with each part.
    if _settings is not None and info.composition is None and not _asks_for_their_c(dtype):
        objection = built_in.objection(info)
        if not objection:
            return (ConvergedKernelModel if _settings.converged_resolution else KernelModel)(info, _settings)
        notices.say_once((info.id, objection), f"sasmodels evaluates {info.id}, since {objection}")
    return patches.original_build_model(info, dtype, platform)


def call_kernel(calculator: Any, pars: Any, cutoff: float, mono: bool) -> Any:
    unused_values.warn_of_unused_values(calculator, pars)
    if hasattr(calculator, "call_unpacked"):
        return calculator.call_unpacked(pars, cutoff, mono)
    return patches.original_call_kernel(calculator, pars, cutoff, mono)


# The code of these two runs with sasmodels' globals and defaults, and finds this module through its `_clprog`.


def _forward_build_model(model_info: Any, dtype: Any, platform: Any) -> Any:
    return globals()["_clprog"].build_model(model_info, dtype, platform)


def _forward_call_kernel(calculator: Any, pars: Any, cutoff: float, mono: bool) -> Any:
    return globals()["_clprog"].call_kernel(calculator, pars, cutoff, mono)


def _replace_code(function: Any, forward: Callable[..., Any]) -> None:
    """Replaces the code within the function, so that a script that has already imported it gets the change too."""
    function.__globals__["_clprog"] = sys.modules[__name__]
    patches.replace(function, "__code__", lambda _: forward.__code__)


def _forget_sasview_models() -> None:
    """SasView's wrapper keeps each built model in its class."""
    wrapper = sys.modules.get("sasmodels.sasview_model")
    classes = [wrapper.SasviewModel] if wrapper and hasattr(wrapper, "SasviewModel") else []
    for one in classes:
        one._model = None
        classes.extend(one.__subclasses__())


def install(settings: Settings, populations: bool) -> None:
    global _settings
    if populations:
        from bumps.fitters import FitDriver  # before any change, since bumps may be missing
    patches.restore_all()
    _settings = settings
    _replace_code(core.build_model, _forward_build_model)
    _replace_code(direct_model.call_kernel, _forward_call_kernel)
    if settings.converged_resolution:
        replace_resolution()
    if populations:
        patches.replace(FitDriver, "fit", with_batches)
    _forget_sasview_models()


def uninstall() -> None:
    global _settings
    patches.restore_all()
    _settings = None
    _forget_sasview_models()
    engines.forget()
    notices.forget()
    unused_values.forget()
