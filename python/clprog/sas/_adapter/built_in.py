"""Which of sasmodels' models are ones that we have."""

import functools
import importlib.util
from pathlib import Path
from types import ModuleType
from typing import Any

from sasmodels import generate

from .._model import Model, model_names

_EQUIRECTANGULAR = 1
_DEFINITIONS = ("source", "c_code", "valid", "Iq", "Iqac", "Iqabc", "form_volume", "shell_volume", "radius_effective")


@functools.cache
def _as_shipped(name: str) -> ModuleType:
    """The model's module, run afresh, since `ngauss` edits the list of sources of the imported one."""
    spec = importlib.util.find_spec(f"sasmodels.models.{name}")
    assert spec is not None and spec.loader is not None
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _definition(holder: Any, part: str) -> Any:
    value = getattr(holder, part, None) or None
    return getattr(value, "__code__", value)


@functools.cache
def our_model(expression: str) -> Model:
    return Model(expression)


def has_our_parameters(info: Any, expression: str) -> bool:
    """Magnetic ones do not count. sasmodels 1.0 lists them for models in Python too, but cannot evaluate them."""
    ours = our_model(expression).parameters
    return all(one.name in ours or one.type == "magnetic" for one in info.parameters.call_parameters)


def objection(info: Any) -> str:
    """Why we cannot stand in for a model that is not composite, or nothing. A plug-in may reuse a built-in's name."""
    if info.translation is not None:
        return "it is reparameterised"
    if info.filename is None or Path(info.filename).resolve().parent != Path(generate.MODEL_PATH).resolve():
        return "it is a plug-in"
    name = Path(info.filename).stem
    if name not in model_names() or not has_our_parameters(info, name):
        return "clprog does not have this version of it"
    if any(_definition(info, part) != _definition(_as_shipped(name), part) for part in _DEFINITIONS):
        return "its definition was changed, as ngauss does"
    if info.parameters.has_2d and generate.PROJECTION != _EQUIRECTANGULAR:
        return "its angles are spread in another projection"
    return ""
