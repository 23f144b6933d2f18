"""The two options of install(), and bumps."""

import numpy as np
import pytest
from bumps import fitters, mapper
from bumps.names import FitProblem, FreeVariables
from numpy.testing import assert_allclose, assert_array_equal
from sasmodels import bumps_model, core, data, direct_model, resolution
from support import Q, calculator, in_worker, spread

from clprog import sas


def slit_data():
    points = data.Data1D(x=Q)
    points.dxl, points.dxw = np.full(Q.size, 0.05), None
    return points


def evaluate(calculate):
    return calculate(radius=200, radius_pd=0.3)


@pytest.mark.parametrize(
    "points",
    [
        data.empty_data1D(Q, 0.1),
        slit_data(),
        data.empty_data2D(Q[::6], resolution=0.05),
        data.empty_sesans(1 / Q[::-1]),
    ],
)
def test_converged_resolution_is_that_of_an_evaluator(points):
    sas.install(converged_resolution=True)
    expected = sas.Evaluator("sphere@hardsphere", data=points)(radius=200)
    calculate = calculator("sphere@hardsphere", points)
    assert_allclose(evaluate(calculate), expected, rtol=1e-12)
    assert calculate.Iq_calc.size >= expected.size and "S(Q)" in calculate.results()


def test_a_structure_factor_mode_keeps_sasmodels_meaning():
    sas.install(converged_resolution=True)
    calculate = calculator("sphere@hardsphere", data.empty_data1D(Q, 0.1))
    assert_array_equal(*(calculate(structure_factor_mode=mode, **spread("radius", 0.2)) for mode in (1, 2)))


def test_converged_resolution_travels_with_a_pickle():
    sas.install(converged_resolution=True)
    calculate = calculator("sphere", data.empty_data1D(Q, 0.1))
    assert_array_equal(in_worker(evaluate, calculate, method="spawn"), evaluate(calculate))


def test_a_scripts_own_resolution_is_kept():
    class Doubling(resolution.Pinhole1D):
        def apply(self, theory):
            return 2 * super().apply(theory)

    def doubled():
        calculate = calculator("sphere")
        calculate.resolution = Doubling(Q, 0.1 * Q)
        return evaluate(calculate)

    theirs = doubled()
    sas.install(converged_resolution=True)
    with pytest.warns(sas.SasWarning, match="Doubling"):
        assert_allclose(doubled(), theirs, rtol=2e-6)


def joint_problem():
    """Two smeared data sets with a background each, and a range that reaches beyond our limits."""
    model = bumps_model.Model(core.load_model("sphere@hardsphere"), radius=45, **spread("radius", 0.1))
    model.radius.range(20, 80)
    model.volfraction.limits = (0, 1)
    model.volfraction.range(0.1, 0.9)
    experiments = []
    for width in (0.05, 0.1):
        points = data.empty_data1D(Q, width)
        points.y = direct_model.DirectModel(points, model.sasmodel)(radius=50, background=width)
        points.dy = 0.1 * points.y
        experiments.append(bumps_model.Experiment(points, model))
    free = FreeVariables(names=["a", "b"], background=model.background)
    free.background.range(0, 1)
    return FitProblem(experiments, freevars=free)


def population_of(problem):
    low, high = problem.bounds()
    return low + (high - low) * np.random.default_rng(2).uniform(-0.05, 1, (30, low.size))


class Probe(fitters.FitBase):
    """A fitter that maps one population."""

    def solve(self, monitors, mapper, **options):
        self.costs = mapper(population_of(self.problem))
        monitors(step=0, point=self.problem.getp(), value=0)
        return self.problem.getp(), 0


@pytest.mark.filterwarnings("ignore:clprog. sasmodels (evaluates hardsphere|smears)")
@pytest.mark.parametrize("converged", [False, True])
def test_a_population_costs_what_its_points_do(converged):
    sas.install(populations=True, converged_resolution=converged)
    problem = joint_problem()
    expected = [problem.nllf(point) for point in population_of(problem)]
    assert np.isinf(expected).any() and np.isfinite(expected).sum() > 15
    driver = fitters.FitDriver(Probe, problem, monitors=[], mapper=lambda points: pytest.fail("point by point"))
    driver.fit()
    assert_allclose(driver.fitter.costs, expected, rtol=2e-3 if converged else 1e-5)


@pytest.mark.filterwarnings("ignore:clprog. sasmodels evaluates hardsphere")
def test_bumps_forked_workers_give_the_parents_values():
    sas.install()
    problem = joint_problem()
    points = population_of(problem)
    expected = [problem.nllf(point) for point in points]
    try:
        assert_array_equal(mapper.MPMapper.start_mapper(problem, cpus=2)(points), expected)
    finally:
        mapper.MPMapper.stop_mapper()
