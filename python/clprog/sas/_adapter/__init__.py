"""Puts our engine under sasmodels, which has no hook for one. Only the modules of this folder import sasmodels.

- `hooks` makes sasmodels and bumps call us. `patches` keeps what it replaces.
- `built_in` decides which models clprog evaluates.
- `kernels` stands in for one model's kernel. sasmodels still makes the lists, combines the models and smears.
- `converged` and `populations` are the two options. They evaluate a whole expression, through `expression`.
"""

import sys

from .._errors import DeviceError
from .._options import flag, text
from .device import device_for
from .notices import say_once
from .settings import Settings


def install(*, device: str = "", converged_resolution: bool = False, populations: bool = False) -> None:
    """Makes sasmodels, and so bumps, SasView and McSAS3, evaluate its built-in models with our engine.

    It holds for the models that are built from now on. What we cannot do, sasmodels still does, and a warning says so
    once. If it finds no device, and none was named, it warns and changes nothing. Calling it again replaces the
    options.

    `device` is as for `Evaluator`. `converged_resolution` smears with our integrals in place of sasmodels' sums, which
    changes results. `populations` evaluates each generation of bumps' DREAM or DE as one batch.
    """
    settings = Settings(text("device", device), flag("converged_resolution", converged_resolution))
    populations = flag("populations", populations)
    from . import hooks  # only now, since it imports sasmodels

    try:
        device_for(device)
    except DeviceError as error:
        if device:
            raise
        say_once("driver", f"sasmodels keeps its own engine, since {error}")
        return
    hooks.install(settings, populations)


def uninstall() -> None:
    """Gives sasmodels its own engine back, for the models that are built from now on."""
    if hooks := sys.modules.get(f"{__name__}.hooks"):
        hooks.uninstall()
