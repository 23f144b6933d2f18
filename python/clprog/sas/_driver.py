"""Every use of a device starts here. It finds the driver, and sends the calls of a forked process to a helper."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from . import _helper, _native
from ._errors import DeviceError

Result = TypeVar("Result")

_owner: int | None = None  # the process that first used the driver


@dataclass(frozen=True)
class Device:
    """A device that can evaluate models. Its `id`, as the `device` of any function, chooses it."""

    id: str
    name: str
    is_gpu: bool
    has_double: bool


def _is_fork() -> bool:
    """Whether this process was forked, and has not executed a new program since. Linux keeps a flag for that."""
    forked_but_did_not_exec = 0x40
    flags = Path("/proc/self/stat").read_bytes().rpartition(b")")[2].split()[6]
    return bool(int(flags) & forked_but_did_not_exec)


def is_inherited() -> bool:
    """Whether this process was forked from one that may have used the driver. The driver would then hang."""
    if _owner is not None:
        return _owner != os.getpid()
    # sasmodels starts the driver through pyopencl as soon as it loads a model, even with SAS_OPENCL=none.
    return "pyopencl" in sys.modules and _is_fork()


def with_driver(function: Callable[..., Result], *arguments: Any) -> Result:
    """Calls the function in a process that may use the driver. It and its arguments must pickle."""
    global _owner
    if is_inherited():
        result: Result = _helper.call(with_driver, function, *arguments)
        return result
    if _owner is None:
        _owner = os.getpid()
        _offer_intel_runtime()
    try:
        return function(*arguments)
    except DeviceError as error:
        if _native.devices():
            raise
        cure = "Without root, `pip install intel-opencl-rt intel-cmplr-lib-rt` brings one for the CPU."
        raise DeviceError(f"{error} {cure}") from None


def _offer_intel_runtime() -> None:
    """pip cannot register a driver with the system, so the loader is pointed at it, unless it has others."""
    runtime = Path(sys.prefix, "lib", "libintelocl.so")
    if runtime.exists() and not any(Path("/etc/OpenCL/vendors").glob("*.icd")):
        os.environ.setdefault("OCL_ICD_VENDORS", str(runtime))


def _list_devices() -> list[Device]:
    return [Device(**one) for one in _native.devices()]


def _choose_device(selector: str) -> Device:
    return Device(**_native.evaluation_device(selector))


def devices() -> list[Device]:
    """Every device of this machine. The list is empty if there is no driver."""
    return with_driver(_list_devices)


def choose_device(selector: str) -> Device:
    return with_driver(_choose_device, selector)
