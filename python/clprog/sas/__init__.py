"""Small-angle scattering on a GPU or a CPU, with the names, units and defaults of sasmodels.

    from clprog import sas

    rods = sas.Evaluator("cylinder", q=q, dq=0.05 * q)
    intensity = rods(radius=20, length=400, length_pd=0.2)
    result = sas.fit("problem.toml")
    sas.install()  # from here on, sasmodels, bumps and SasView use this engine

Importing this package touches no device.
"""

from ._adapter import install, uninstall
from ._data import DataSet, from_sasdata, read_data
from ._driver import Device, devices
from ._errors import BuildError, DataError, DeviceError, Error, InputError, ModelError, SasWarning
from ._evaluator import Evaluator, FormFactor
from ._fit import Fit, FittedCurve, fit
from ._model import Component, Model, Parameter, WeightTable, model_names
from ._points import Profile
from ._sample import Band, Posterior, sample

__all__ = [
    "Band",
    "BuildError",
    "Component",
    "DataError",
    "DataSet",
    "Device",
    "DeviceError",
    "Error",
    "Evaluator",
    "Fit",
    "FittedCurve",
    "FormFactor",
    "InputError",
    "Model",
    "ModelError",
    "Parameter",
    "Posterior",
    "Profile",
    "SasWarning",
    "WeightTable",
    "devices",
    "fit",
    "from_sasdata",
    "install",
    "model_names",
    "read_data",
    "sample",
    "uninstall",
]
