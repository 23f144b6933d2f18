"""Through install(), beside plain sasmodels. An unexpected hand-over to sasmodels is a warning, and so fails."""

import copy
import pickle
import warnings

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sasmodels import core, data, details, direct_model, generate, sasview_model, weights
from sasmodels.core import build_model
from sasmodels.product import ProductKernel
from support import Q, calculator, in_worker, is_ours, run_python, spread, without_drivers

from clprog import sas
from clprog.sas._adapter import device

AXIS = np.linspace(-0.1, 0.1, 5)
PIXELS = [axis.ravel() for axis in np.meshgrid(AXIS, AXIS)]  # with q = 0 among them
MAGNET = {"sld_M0": -3, "sld_mtheta": 130, "sld_mphi": -40, "up_frac_i": 0.3, "up_frac_f": 0.6, "up_theta": 70}


def both(compute):
    """What sasmodels gives alone, and then through us."""
    theirs = compute()
    sas.install()
    return theirs, compute()


def call(model, q_vectors, values, function=direct_model.call_kernel, cutoff=0):
    return function(core.load_model(model).make_kernel(q_vectors), dict(values), cutoff=cutoff)


def call_packed(kernel, values, cutoff):
    """As SasView calls a kernel."""
    call_details, packed, magnetic = details.make_kernel_args(
        kernel, direct_model.get_mesh(kernel.info, values, kernel.dim)
    )
    return kernel(call_details, packed, cutoff=cutoff, magnetic=magnetic)


def test_every_built_in_model_is_taken():
    sas.install()
    assert [name for name in core.list_models() if not is_ours(build_model(core.load_model_info(name)))] == []
    sas.uninstall()
    assert not is_ours(build_model(core.load_model_info("sphere")))


@pytest.mark.parametrize(
    "model, q_vectors, values",
    [
        ("sphere", [Q], spread("radius", 0.5, 40, type="lognormal", nsigma=8) | {"scale": 2}),
        ("sphere", [Q], {"radius_pd": 0.2}),
        ("sphere", [Q], MAGNET),
        ("sphere", PIXELS, MAGNET),
        ("cylinder", [Q], {"theta": 400, "length": 100} | spread("radius", 0.1) | spread("length", 0.1)),
        ("cylinder", PIXELS, spread("theta", 20) | spread("phi", 10, type="uniform") | spread("radius", 0.1, 3)),
        ("core_multi_shell", [Q], {"n": 2, "thickness2": 15, "sld2": 4} | spread("thickness2", 0.2)),
        ("power_law", [Q, Q], {"power": 3}),
        ("teubner_strey", PIXELS, {"sld_a": 1}),
        ("sphere@hardsphere", [Q], spread("radius", 0.2) | {"structure_factor_mode": 1}),
        ("sphere@hardsphere", [Q], {"radius_effective": 70, "radius_effective_mode": 0}),
        ("cylinder@hardsphere", PIXELS, MAGNET | {"radius_effective_mode": 3}),
        ("vesicle@hardsphere", [Q], spread("thickness", 0.2)),
        ("lamellar@hardsphere", [Q], {"radius_effective": 70}),
        ("sphere+cylinder", PIXELS, {"A_sld_M0": 2, "up_frac_i": 0.3, "up_frac_f": 0.6, "B_scale": 2}),
        ("sphere*power_law+sphere@hardsphere", [Q], spread("A_radius", 0.1)),
    ],
)
@pytest.mark.filterwarnings("ignore:clprog.*has no effect")
def test_values_agree(model, q_vectors, values):
    theirs, ours = both(lambda: call(model, q_vectors, values))
    assert_allclose(ours, theirs, rtol=2e-6)
    assert_array_equal(call(model, q_vectors, values, call_packed), ours)


@pytest.mark.parametrize("model, values", [("sphere@hardsphere", {"radius_effective": 90}), ("sphere", {"sld_M0": 2})])
def test_a_value_that_was_set_to_no_effect_is_said_once(model, values):
    sas.install()
    defaults = core.load_model_info(model).parameters.defaults  # as bumps passes them
    expected = calculator(model)(**defaults)
    with pytest.warns(sas.SasWarning, match=f"{next(iter(values))} has no effect"):
        assert_array_equal(calculator(model)(**defaults | values), expected)
    calculator(model)(**defaults | values)


@pytest.mark.parametrize("cutoff", [1e-5, 1e-2])
def test_the_cutoff_trims_a_list_as_in_sasmodels(cutoff):
    theirs, ours = both(lambda: call("sphere", [Q], spread("radius", 0.15, 35, nsigma=6), cutoff=cutoff))
    assert_allclose(ours, theirs, rtol=2e-6)


def test_the_cutoff_counts_the_cosine_of_a_polar_angle():
    theirs, ours = both(lambda: call("cylinder", PIXELS, spread("theta", 40, 40), cutoff=3e-3))
    assert_allclose(ours, theirs, rtol=2e-6)


def test_the_corners_of_a_grid_are_kept_and_a_notable_share_is_said():
    values = spread("radius", 0.1, 35) | spread("length", 0.1, 35) | {"length": 100}
    uncut = call("cylinder", [Q], values)
    _, one_list = weights.get_weights("gaussian", 35, 0.1, 3, 20, (0, np.inf), True)
    grid = np.outer(one_list, one_list)
    sas.install()
    assert_allclose(call("cylinder", [Q], values, cutoff=1e-5), uncut, rtol=2e-6)
    with pytest.warns(sas.SasWarning, match=f"leave out {grid[grid <= 5e-4].sum():.0%}"):
        assert_allclose(call("cylinder", [Q], values, cutoff=5e-4), uncut, rtol=2e-6)


@pytest.mark.parametrize("model, values", [("vesicle", spread("radius", 0.1)), ("lamellar", {})])
def test_the_means_agree(model, values):
    theirs, ours = both(lambda: call(model, [Q], values, direct_model.call_Fq))
    for mine, expected in zip(ours, theirs, strict=True):
        assert mine is None if expected is None else np.allclose(mine, expected, rtol=2e-6, atol=0)


def test_composites_keep_their_type_and_their_parts():
    def parts():
        kernel = core.load_model("sphere@hardsphere").make_kernel([Q])
        assert isinstance(kernel, ProductKernel)
        direct_model.call_kernel(kernel, spread("radius", 0.1))
        return np.hstack([kernel.results()["volume"], kernel.results()["S(Q)"][1]])

    theirs, ours = both(parts)
    assert_allclose(ours, theirs, rtol=2e-6)


@pytest.mark.parametrize(
    "model, q_vectors, values",
    [
        ("porod", [np.array([0, 0.1])], {}),
        ("sphere", [np.array([-0.1, np.nan, 0.1])], {}),
        ("sphere", [Q], {"radius": -5} | spread("radius", 0.1)),
        ("cylinder", PIXELS, {"theta": 400}),
        ("hardsphere", [Q], {"volfraction": 0.8}),
        ("capped_cylinder", [Q], {"radius": 30, "radius_cap": 20}),
    ],
)
def test_sasmodels_answers_what_we_refuse_and_that_is_said_once(model, q_vectors, values):
    with warnings.catch_warnings(record=True) as caught, np.errstate(all="ignore"):
        warnings.simplefilter("always")
        theirs, ours = both(
            lambda: [call(model, q_vectors, values, f) for f in (direct_model.call_kernel, call_packed)]
        )
    assert_array_equal(ours, theirs)
    assert [f"sasmodels evaluates {model}" in str(one.message) for one in caught] == [True]


def test_a_plug_in_is_not_taken_for_its_namesake(tmp_path):
    (tmp_path / "sphere.py").write_text('name = "sphere"\nparameters = []\ndef Iq(q):\n    return 7 * q\n')
    sas.install()
    with pytest.warns(sas.SasWarning, match="plug-in"):
        mixture = core.load_model(f"{tmp_path / 'sphere.py'}+power_law")
    assert [is_ours(part) for part in mixture.parts] == [False, True]
    values = {"B_power": 1, "background": 0}
    assert_allclose(direct_model.call_kernel(mixture.make_kernel([Q]), values), 7 * Q + 1 / Q)


def test_a_changed_model_and_a_call_for_compiled_c_stay_with_sasmodels():
    sas.install()
    assert not is_ours(core.load_model("sphere", dtype="double!"))
    info = core.load_model_info("cylinder")
    info.source = list(info.source)
    generate.set_integration_size(info, 20)
    with pytest.warns(sas.SasWarning, match="ngauss"):
        assert not is_ours(build_model(info))
    by_diameter = core.reparameterize("sphere", [["diameter", "Ang", 9, [0, 99], "volume", ""]], "radius = diameter/2")
    with pytest.warns(sas.SasWarning, match="reparameterised"):
        assert not is_ours(build_model(by_diameter))


def test_another_projection_of_the_jitter_stays_with_sasmodels(monkeypatch):
    monkeypatch.setattr(generate, "PROJECTION", 2)
    sas.install()
    with pytest.warns(sas.SasWarning, match="projection"):
        assert [is_ours(core.load_model(name)) for name in ("sphere", "cylinder")] == [True, False]


@pytest.mark.parametrize("sizes", [[35.0], [20.0, 50.0, 30.0]])
def test_sasviews_wrapper_switches_over_and_takes_an_array(sizes):
    model = sasview_model._make_standard_model("sphere")()
    array = weights.ArrayDispersion()
    array.set_weights(sizes, np.arange(len(sizes)) + 2)
    model.set_dispersion("radius", array)
    theirs, ours = both(lambda: model.evalDistribution(Q))
    assert is_ours(model._model)
    assert_allclose(ours, theirs, rtol=2e-6)


def evaluate(calculate):
    return calculate(**spread("radius", 0.1))


def build_and_evaluate():
    return evaluate(calculator("cylinder"))


def test_workers_give_the_same_bits():
    sas.install()
    rods = calculator("cylinder")
    here = evaluate(rods)
    assert_array_equal(evaluate(copy.deepcopy(rods)), here)
    assert_array_equal(evaluate(pickle.loads(pickle.dumps(rods))), here)
    assert_array_equal(in_worker(build_and_evaluate), here)
    assert_array_equal(in_worker(evaluate, rods, method="spawn"), here)


def evaluate_as_a_frozen_program():
    import sys

    sys.frozen = True
    with pytest.warns(sas.SasWarning, match="frozen"):
        return build_and_evaluate()


def test_a_fork_with_no_helper_falls_back_on_sasmodels():
    theirs, _ = both(build_and_evaluate)
    assert_array_equal(in_worker(evaluate_as_a_frozen_program), theirs)


def test_without_a_driver_sasmodels_is_left_alone(tmp_path):
    code = """
from clprog import sas
from sasmodels import core
sas.install()
sas.install()
print(type(core.load_model("sphere")).__name__)
"""
    output = run_python(code, **without_drivers(tmp_path), PYTHONWARNINGS="always")
    assert "DllModel" in output and output.count("No OpenCL driver") == 1


def test_a_missing_device_is_an_error_only_if_the_call_names_it(monkeypatch):
    monkeypatch.setenv("CLPROG_DEVICE", "abacus")
    with pytest.warns(sas.SasWarning, match="keeps its own engine.*abacus"):
        sas.install()
    with pytest.raises(sas.DeviceError, match="abacus"):
        sas.install(device="abacus")


@pytest.mark.parametrize("gpu_has_double, expected", [(True, "gpu"), (False, "cpu")])
def test_sasviews_default_does_not_keep_a_gpu_idle(monkeypatch, gpu_has_double, expected):
    cpu, gpu = sas.Device("cpu", "", False, True), sas.Device("gpu", "", True, gpu_has_double)
    monkeypatch.delenv("CLPROG_DEVICE", raising=False)
    monkeypatch.setattr(device, "devices", lambda: [cpu, gpu])
    monkeypatch.setattr(device, "choose_device", {"": cpu, "default": gpu}.get)
    sas.install()
    assert core.load_model("sphere").options.device == expected


def test_sasmodels_own_resolution_is_kept():
    theirs, ours = both(lambda: calculator("sphere", data.empty_data1D(Q, resolution=0.1))(radius=200))
    assert_allclose(ours, theirs, rtol=2e-6)
