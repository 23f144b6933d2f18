"""Which device the adapter uses. Each process chooses for itself, since a pickle may come from another machine."""

import os

from .._driver import choose_device, devices


def device_for(selector: str) -> str:
    """The id of the device. SasView sets SAS_OPENCL=none by default, so that value is ignored here."""
    if selector or os.environ.get("CLPROG_DEVICE") or os.environ.get("SAS_OPENCL", "").lower() != "none":
        return choose_device(selector).id
    return max([choose_device("default"), *devices()], key=lambda one: (one.has_double, one.is_gpu)).id
