// The structure factors of disperse particles.
#include "support.hpp"

using namespace sas_test;

namespace {

const std::vector<double> q = log_spaced(0.002, 0.3, 24);

Parameters with(Parameters parameters, const Parameters& changes) {
    for (const auto& [name, value] : changes) parameters[name] = value;
    return parameters;
}

}  // namespace

TEST_CASE("the local monodisperse approximation gives each size its own S, at the total volume fraction") {
    const WeightTable radii{{20, 35, 60}, {3, 2, 1}};
    const double fraction = 0.08;
    Evaluator tubes = evaluator("hollow_cylinder", Curve{q});
    const FormFactor all = tubes.form_factor({{"length", 90.0}, {"radius_pd", radii}});
    const double filled = fraction * all.form_volume / all.shell_volume;
    REQUIRE(filled > 1.5 * fraction);

    for (const std::string structure : {"hardsphere", "stickyhardsphere", "hayter_msa"}) {
        CAPTURE(structure);
        std::vector<double> want(q.size());
        for (std::size_t size = 0; size < radii.values.size(); ++size) {
            const FormFactor one = tubes.form_factor({{"length", 90.0}, {"radius", radii.values[size]}}, 2);
            const auto own = curve(structure, {{"radius_effective", one.effective_radius}, {"volfraction", filled}}, q);
            for (std::size_t i = 0; i < q.size(); ++i) {
                want[i] += fraction * radii.weights[size] / 6 * one.mean_square[i] * own[i] / all.shell_volume;
            }
        }
        const Parameters set{{"length", 90.0},
                             {"radius_pd", radii},
                             {"volfraction", fraction},
                             {"radius_effective_mode", 2.0},
                             {"structure_factor_mode", "local_monodisperse"}};
        check_close(curve("hollow_cylinder@" + structure, set, q), want);
    }
}

TEST_CASE("with one size, both modes are the plain product, for a hollow particle too") {
    const Parameters set{{"volfraction", 0.2}, {"radius", 60.0}};
    const auto plain = curve("vesicle@hardsphere", set, q);
    for (const double mode : {2.0, 3.0}) {
        check_close(curve("vesicle@hardsphere", with(set, {{"structure_factor_mode", mode}}), q), plain, 1e-10);
    }
}

TEST_CASE("a mixture whose species all have one radius is the beta approximation") {
    const Parameters set{{"volfraction", 0.4}, {"thickness_pd", 0.3}, {"thickness_pd_n", 7.0}};
    for (const double core_or_given : {2.0, 0.0}) {
        const Parameters same = with(set, {{"radius_effective_mode", core_or_given}});
        check_close(curve("core_shell_sphere@hardsphere", with(same, {{"structure_factor_mode", 3.0}}), q),
                    curve("core_shell_sphere@hardsphere", with(same, {{"structure_factor_mode", 1.0}}), q), 1e-10);
    }
}

TEST_CASE("a mixture of two sizes is the model of binary hard spheres") {
    const double small = 0.1 / std::pow(25.0, 3);
    const double large = 0.25 / std::pow(100.0, 3);
    const Parameters mixture{{"radius_pd", WeightTable{{25, 100}, {small, large}}},
                             {"volfraction", 0.35},
                             {"sld", 3.5},
                             {"sld_solvent", 6.36},
                             {"structure_factor_mode", 3.0}};
    const Parameters binary{{"radius_sm", 25.0},      {"radius_lg", 100.0}, {"volfraction_sm", 0.1},
                            {"volfraction_lg", 0.25}, {"sld_sm", 3.5},      {"sld_lg", 3.5},
                            {"sld_solvent", 6.36}};
    check_close(curve("sphere@hardsphere", mixture, q), curve("binary_hard_sphere", binary, q), 1e-8);
}

TEST_CASE("continuous sizes agree with a dense list under the sharp peak of a dense sample") {
    for (const double mode : {2.0, 3.0}) {
        for (const char* shape : {"gaussian", "schulz"}) {
            CAPTURE(mode, shape);
            const Parameters set{{"volfraction", 0.5},
                                 {"radius_pd", 0.12},
                                 {"radius_pd_type", shape},
                                 {"background", 0.0},
                                 {"structure_factor_mode", mode}};
            Evaluator spheres = evaluator("sphere@hardsphere", Curve{q});
            const Result result = spheres(set);
            CHECK(result.warnings.empty());
            check_close(result.intensity,
                        spheres(with(set, {{"radius_pd_n", 4001.0}, {"radius_pd_nsigma", 10.0}})).intensity);
        }
    }
}

TEST_CASE("the parts of a mixture are P and the effective S, and a batch may mix the modes") {
    Evaluator spheres = evaluator("sphere@hardsphere", Curve{q});
    std::vector<Parameters> sets;
    for (const double mode : {3.0, 0.0, 2.0, 1.0}) {
        sets.push_back({{"radius_pd", 0.2}, {"background", 0.0}, {"structure_factor_mode", mode}});
    }
    const std::vector<Result> results = spheres.evaluate_many(sets);
    for (std::size_t set = 0; set < sets.size(); ++set)
        check_close(results[set].intensity, spheres(sets[set]).intensity);

    const std::vector<Part> parts = spheres.parts(sets[0]);
    REQUIRE(parts.size() == 2);
    check_close(parts[0].values, spheres.parts(sets[1])[0].values);
    std::vector<double> product(q.size());
    std::ranges::transform(parts[0].values, parts[1].values, product.begin(), std::multiplies());
    check_close(product, spheres(sets[0]).intensity, 1e-12);
}

TEST_CASE("a mode that has no meaning is refused by name") {
    const Parameters mixture{{"structure_factor_mode", 3.0}};
    CHECK_THROWS_WITH(curve("cylinder@hardsphere", mixture, q), ContainsSubstring("spherical symmetry"));
    CHECK_THROWS_WITH(curve("sphere@stickyhardsphere", mixture, q), ContainsSubstring("not stickyhardsphere"));
    CHECK_THROWS_WITH(curve("raspberry@hardsphere", mixture, q), ContainsSubstring("needs an amplitude"));
    CHECK_THROWS_WITH(intensity("sphere@hardsphere", {{"structure_factor_mode", 2.0}}, Pattern{{0.1}, {0.1}}),
                      ContainsSubstring("local monodisperse approximation is for 1D"));
    CHECK_THROWS_WITH(curve("vesicle@hardsphere", with(mixture, {{"volfraction", 0.7}}), q),
                      ContainsSubstring("more than all space"));
}
