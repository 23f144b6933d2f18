"""A model and a kernel with sasmodels' interface. A call that we refuse goes to sasmodels' own kernel."""

import copy
import functools
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from sasmodels import details, direct_model, kernel

from .._errors import DeviceError, Error
from .._model import WeightTable
from .._options import EvaluatorOptions
from .._points import Array
from .arguments import Layout
from .cutoff import NOTABLE_LOSS, loss_in_corners
from .device import device_for
from .engines import engine_for
from .notices import pass_on, say_once
from .patches import original_build_model
from .settings import Settings

_LEAST_MAGNETIC_Q = 1e-8  # sasmodels gives a magnetic pixel no intensity up to this |q|


class KernelModel(kernel.KernelModel):  # type: ignore[misc]
    """Only its info and settings are pickled, so it also works in a process that never called `install`."""

    dtype = np.dtype("d")

    def __init__(self, info: Any, settings: Settings) -> None:
        self.info = info
        self.settings = settings
        self.name = Path(info.filename).stem
        self.layouts = [Layout(info.parameters, is_pattern) for is_pattern in (False, True)]
        self._reviewed: set[tuple[float, ...]] = set()

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.info, self.settings)

    def make_kernel(self, q_vectors: Sequence[Any]) -> "Kernel":
        return Kernel(self, q_vectors)

    @functools.cached_property
    def options(self) -> EvaluatorOptions:
        try:
            return EvaluatorOptions(device_for(self.settings.device))
        except DeviceError:
            return EvaluatorOptions(self.settings.device)  # the first call then fails alike, and goes to sasmodels

    def review_cutoff(self, parameters: dict[str, Any], cutoff: float) -> None:
        """Warns if sasmodels' cutoff would drop much weight that clprog keeps. It checks each size of grid once."""
        lists: list[Any] = [one.weights for one in parameters.values() if type(one) is WeightTable]
        if len(lists) < 2 or (case := (cutoff, *map(len, lists))) in self._reviewed:
            return
        self._reviewed.add(case)
        most_loss = math.prod(case)
        if most_loss > NOTABLE_LOSS and (loss := loss_in_corners(lists, cutoff)) > NOTABLE_LOSS:
            say_once(
                (self.name, "cutoff"),
                f"with the cutoff {cutoff:g}, sasmodels would leave out {loss:.0%} of the weight of {self.name}'s "
                "distributions. clprog keeps that part, so its values differ; the two agree with cutoff=0",
            )

    @functools.cached_property
    def theirs(self) -> Any:
        # Compiled C is safe after a fork, unlike OpenCL. Building adds functions that do not pickle to the info.
        return original_build_model(copy.copy(self.info), "double", "dll")


class Kernel(kernel.Kernel):  # type: ignore[misc]
    """The names of the methods and of their arguments are sasmodels'."""

    dtype = KernelModel.dtype

    def __init__(self, model: KernelModel, q_vectors: Sequence[Any]) -> None:
        is_pattern = len(q_vectors) == 2
        self.info = model.info
        self.dim = "2d" if is_pattern else "1d"
        self._model = model
        self._layout = model.layouts[is_pattern]
        names = ("qx", "qy") if is_pattern else ("q",)
        points = {name: np.asarray(q, dtype="d") for name, q in zip(names, q_vectors, strict=False)}
        self._engine = engine_for(model.name, model.options, points)
        self._theirs: Any = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Kernel, (self._model, self._q_vectors())

    def Iq(self, call_details: Any, values: Array, cutoff: float, magnetic: bool) -> Any:
        try:
            parameters = self._layout.unpack(call_details, values, cutoff, magnetic)
            intensity = self._run("evaluate", parameters, cutoff)
        except Error as error:
            return self._hand_over(error).Iq(call_details, values, cutoff, magnetic)
        if magnetic:
            intensity[self._dark_pixels] = values[1]
        return intensity

    __call__ = Iq

    def call_unpacked(self, pars: dict[str, Any], cutoff: float, mono: bool) -> Any:
        """What `call_kernel` gives, without packing the lists, which takes as long as a simple model does."""
        mesh = direct_model.get_mesh(self.info, pars, dim=self.dim, mono=mono)
        answering = self
        if not self._layout.is_magnetic(mesh):
            try:
                return self._run("evaluate", self._layout.from_mesh(mesh, cutoff), cutoff)
            except Error as error:
                answering = self._hand_over(error)
        call_details, values, magnetic = details.make_kernel_args(self, mesh)
        return answering.Iq(call_details, values, cutoff, magnetic)

    def Fq(
        self, call_details: Any, values: Array, cutoff: float, magnetic: bool, radius_effective_mode: int = 0
    ) -> Any:
        # call_Fq asks for mode 1 by default, and a model in C that has no modes then answers 0.
        is_in_c = getattr(self.info, "compiled", not callable(self.info.Iq))  # sasmodels 1.0 has no `compiled`
        mode = int(radius_effective_mode) if self.info.radius_effective_modes or not is_in_c else 0
        try:
            parameters = self._layout.unpack(call_details, values, cutoff, magnetic)
            means = self._run("form_factor", parameters, cutoff, mode)
        except Error as error:
            return self._hand_over(error).Fq(call_details, values, cutoff, magnetic, radius_effective_mode)
        amplitude, square, form_volume, shell_volume, radius = means
        if magnetic:
            square[self._dark_pixels] = 0
        shell_volume = shell_volume or 1.0
        sizes = np.array([radius, shell_volume, form_volume / shell_volume])
        return amplitude if self.info.have_Fq else None, square, *sizes

    def _run(self, method: str, parameters: dict[str, Any], cutoff: float, *arguments: Any) -> Any:
        self._model.review_cutoff(parameters, cutoff)
        result, warnings = self._engine.call(method, parameters, *arguments, False)
        pass_on(self._model.name, warnings)
        return result

    def _q_vectors(self) -> list[Array]:
        return list(self._engine.points.values())

    @functools.cached_property
    def _dark_pixels(self) -> Any:
        return np.hypot(*self._q_vectors()) <= _LEAST_MAGNETIC_Q if self._layout.can_be_magnetic else slice(0)

    def _hand_over(self, error: Error) -> Any:
        name = self._model.name
        message = f"sasmodels evaluates {name} wherever clprog cannot. The first cause: {error}"
        say_once((name, type(error).__name__), message)
        if self._theirs is None:
            self._theirs = self._model.theirs.make_kernel(self._q_vectors())
        return self._theirs
