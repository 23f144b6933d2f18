#include "simulation.hpp"

namespace {

struct FreeRange {
    std::string name;
    double low = Range{}.low;
    double high = Range{}.high;
};
using FreeRanges = std::vector<FreeRange>;

// Fits one curve. A value that is also free is its start.
ProblemFit fit_curve(const Model& model, const DataSet& data, Parameters values, const FreeRanges& free,
                     const FitOptions& options = {}) {
    std::vector<Setting> settings;
    for (const auto& [name, low, high] : free) {
        const auto start = values.extract(name);
        settings.push_back(
            {name, Free{start ? std::optional(std::get<double>(start.mapped())) : std::nullopt, {low, high}}});
    }
    for (const auto& [name, value] : values) settings.push_back({name, value});
    return fit(make_problem(model, data, settings), options);
}

struct Spheres : WarmDevice {
    Model model{"sphere"};
    Parameters truth{
        {"scale", 0.02}, {"background", 0.05}, {"radius", 60.0}, {"radius_pd", 0.12}, {"radius_pd_n", 35.0}};
    Parameters start{{"radius", 50.0}, {"radius_pd_n", 35.0}};
    FreeRanges free{{"scale"}, {"background"}, {"radius", 10, 200}, {"radius_pd", 0, 0.3}};
    DataSet data = simulate(model, curve(0.005, 0.3, 80), truth);
};

}  // namespace

TEST_CASE_METHOD(WarmDevice, "a straight line gets the values and errors of linear regression") {
    const DataSet data{.points = Curve{{0.1, 0.2, 0.3, 0.4}}, .intensity = {1, 3, 4, 8}, .error = {0.5, 0.5, 0.5, 0.5}};
    const Parameters fixed{{"background", 0.0}};
    const FreeRanges free{{"intercept"}, {"slope"}};
    const auto result = fit_curve(Model("line"), data, fixed, free);

    // The mean q is 0.25 and its sum of squares about the mean is 0.05; the residuals' squares sum to 1.8.
    const double slope_error = 0.5 / std::sqrt(0.05);
    const double intercept_error = 0.5 * std::sqrt(1.0 / 4 + 0.25 * 0.25 / 0.05);
    CHECK_THAT(result.parameters[0].value, WithinAbs(-1.5, 0.01 * intercept_error));
    CHECK_THAT(result.parameters[1].value, WithinAbs(22, 0.01 * slope_error));
    CHECK_THAT(result.parameters[0].standard_error, WithinRel(intercept_error, 1e-6));
    CHECK_THAT(result.parameters[1].standard_error, WithinRel(slope_error, 1e-6));
    CHECK_THAT(result.correlations[0].at(1), WithinRel(-0.25 * slope_error / intercept_error, 1e-6));
    CHECK_THAT(result.chi2_reduced, WithinRel(1.8 / 0.25 / 2, 1e-4));

    DataSet bare = data;
    bare.error.clear();
    const auto unweighted = fit_curve(Model("line"), bare, fixed, free);
    CHECK_THAT(unweighted.parameters[1].standard_error, WithinRel(std::sqrt(1.8 / 2 / 0.05), 1e-4));
    CHECK_THAT(all_warnings(unweighted), ContainsSubstring("unweighted"));
}

TEST_CASE_METHOD(Spheres, "a fit finds the parameters of simulated spheres") {
    const auto result = fit_curve(model, data, start, free);
    check_recovers(result, truth);
    CHECK(all_warnings(result).empty());
    CHECK_THAT(result.chi2_reduced, WithinAbs(1, 0.3));
    CHECK_THAT(Evaluator(model, data.points)(result.curves[0].values).intensity[7],
               WithinRel(result.curves[0].intensity[7], 1e-9));

    const auto single = fit_curve(model, data, start, free, {.evaluator = {.precision = clprog::Precision::Single}});
    check_recovers(single, result.curves[0].values, 0.1);
    CHECK_THAT(single.parameters[2].standard_error, WithinRel(result.parameters[2].standard_error, 0.02));

    check_recovers(fit_curve(model, simulate(model, data.points, truth, 0), start, free), truth, 1e-3);
}

TEST_CASE_METHOD(Spheres, "a parameter at its bound leaves the others at their best") {
    free[2].high = 57;
    const auto bounded = fit_curve(model, data, start, free);
    CHECK(bounded.parameters[2].value == 57);
    CHECK_THAT(all_warnings(bounded), ContainsSubstring("radius is at its upper bound"));

    start["radius"] = 57.0;
    free.erase(free.begin() + 2);
    check_recovers(fit_curve(model, data, start, free), bounded.curves[0].values, 0.05);
}

TEST_CASE_METHOD(Spheres, "doubtful fits say so") {
    SECTION("parameters that make up for one another") {
        free.push_back({"sld"});
        const auto result = fit_curve(model, data, start, free);
        CHECK_THAT(all_warnings(result), ContainsSubstring("scale is not determined"));
        CHECK_THAT(all_warnings(result), ContainsSubstring("sld is not determined"));
        CHECK_THAT(all_warnings(result), ContainsSubstring("only scale * (sld - sld_solvent)^2 is"));
        CHECK(std::isinf(result.parameters[0].standard_error));
        CHECK_THAT(result.parameters[2].value, WithinAbs(60, 3 * result.parameters[2].standard_error));
    }
    SECTION("a model that cannot fit") {
        const auto result = fit_curve(model, data, {}, {{"scale"}, {"background"}, {"radius"}});
        CHECK_THAT(all_warnings(result), ContainsSubstring("does not fit") && ContainsSubstring("free radius_pd"));
    }
    SECTION("too few iterations") {
        const auto result = fit_curve(model, data, start, free, {.max_iterations = 1});
        CHECK_FALSE(result.converged);
        CHECK_THAT(all_warnings(result), ContainsSubstring("did not converge"));
    }
    SECTION("points without an error") {
        data.error[3] = data.error[9] = 0;
        data.intensity[3] = 1e9;
        const auto result = fit_curve(model, data, start, free);
        check_recovers(result, truth);
        CHECK(result.points == 78);
        CHECK_THAT(all_warnings(result), ContainsSubstring("left out 2 of 80"));
    }
}

TEST_CASE_METHOD(Spheres, "a fit that makes no sense is refused with the cause") {
    CHECK_THROWS_WITH(fit_curve(model, data, start, {}), ContainsSubstring("at least one free"));
    CHECK_THROWS_WITH(fit_curve(model, data, start, {{"radios"}}), ContainsSubstring("radius"));
    CHECK_THROWS_WITH(fit_curve(model, data, start, {{"radius"}, {"radius"}}), ContainsSubstring("twice"));
    CHECK_THROWS_WITH(fit_curve(model, data, start, {{"radius", 70, 90}}), ContainsSubstring("outside its bounds"));
    CHECK_THROWS_WITH(fit_curve(model, data, start, {{"radius", -5, 90}}), ContainsSubstring("beyond its limits"));
    CHECK_THROWS_WITH(fit_curve(model, data, start, {{"radius", 90, 10}}), ContainsSubstring("no room"));
    CHECK_THROWS_WITH(fit_curve(model, data, start, {{"radius_pd_n"}}), ContainsSubstring("whole values"));
    CHECK_THROWS_WITH(fit_curve(model, data.within(0, 0.0055), start, free), ContainsSubstring("more points"));
    CHECK_THROWS_WITH(fit_curve(model, data, {{"sld_solvnet", 1.0}}, free), ContainsSubstring("sld_solvent"));
    CHECK_THROWS_AS(fit_curve(model, data, start, free, {.progress = [](std::size_t, double) { return false; }}),
                    Interrupted);
}

TEST_CASE_METHOD(Spheres, "SESANS is fitted with no background") {
    SpinEcho echo{.wavelength = {2.0}};
    for (int i = 1; i <= 20; ++i) echo.length.push_back(150.0 * i);
    const Parameters large{{"scale", 0.05}, {"radius", 1000.0}};
    const auto scan = simulate(model, echo, large);
    check_recovers(fit_curve(model, scan, {{"radius", 700.0}, {"background", 5.0}}, {{"scale"}, {"radius"}}), large);
    CHECK_THROWS_WITH(fit_curve(model, scan, {}, {{"background"}}), ContainsSubstring("SESANS has no background"));
}

TEST_CASE_METHOD(WarmDevice, "a search finds both the oblate and the prolate ellipsoid") {
    const Model model("ellipsoid");
    const Parameters truth{{"scale", 0.01}, {"background", 0.01}, {"radius_polar", 25.0}, {"radius_equatorial", 50.0}};
    const auto data = simulate(model, curve(0.005, 0.2, 60), truth);
    const Parameters prolate{{"background", 0.01}, {"radius_polar", 70.0}, {"radius_equatorial", 35.0}};
    const FreeRanges free{{"scale"}, {"radius_polar", 5, 200}, {"radius_equatorial", 5, 200}};
    check_recovers(fit_curve(model, data, prolate, free, {.starts = 8}), truth);

    const auto searched =
        fit_curve(model, data, {{"background", 0.01}}, {{"scale"}, {"radius_polar"}, {"radius_equatorial"}});
    check_recovers(searched, truth);
    REQUIRE(searched.minima.size() > 1);
    CHECK(searched.minima[0].chi2_reduced == searched.chi2_reduced);
    CHECK(searched.minima[1].values[1] > searched.minima[1].values[2]);
}

TEST_CASE_METHOD(Spheres, "what has no start is found, and so is a way out of a hopeless start") {
    truth["radius"] = 230.0;
    truth["radius_pd"] = 0.03;
    data = simulate(model, curve(0.004, 0.3, 900), truth);
    free = {{"scale"}, {"background"}, {"radius"}, {"radius_pd"}};
    check_recovers(fit_curve(model, data, {{"radius_pd_n", 35.0}}, free), truth);
    check_recovers(fit_curve(model, data, {{"radius_pd_n", 35.0}, {"radius", 8.0}, {"radius_pd", 0.001}}, free), truth);
}

TEST_CASE_METHOD(WarmDevice, "a whole number is searched for, even from a start") {
    const Model model("multilayer_vesicle");
    const auto data = simulate(model, curve(0.005, 0.2, 60), {{"n_shells", 4.0}, {"radius", 70.0}});
    const auto result =
        fit_curve(model, data, {{"n_shells", 1.0}, {"radius", 70.0}}, {{"scale"}, {"n_shells"}, {"radius"}});
    CHECK(result.parameters[1].value == 4);
    CHECK(std::isnan(result.parameters[1].standard_error));
    CHECK_THAT(result.parameters[2].value, WithinAbs(70, 3 * result.parameters[2].standard_error));
    CHECK(all_warnings(result).empty());
}

TEST_CASE_METHOD(WarmDevice, "a size stops where the data no longer see it") {
    const Model model("lorentz");
    const auto data = simulate(model, curve(0.01, 0.1, 30), {{"cor_length", 1e7}, {"background", 0.0}}, 0);
    const auto result = fit_curve(model, data, {{"background", 0.0}}, {{"scale"}, {"cor_length"}});
    CHECK_THAT(result.parameters[1].value, WithinRel(30 / 0.01, 1e-9));
    CHECK_THAT(all_warnings(result), ContainsSubstring("cannot see a larger size"));
}

TEST_CASE_METHOD(WarmDevice, "a fit steps back from points that the model refuses") {
    // The bells must be at least as wide as the bar, and the start is on that edge.
    const Model model("barbell");
    const Parameters truth{{"radius_bell", 30.0}, {"radius", 29.0}, {"length", 60.0}};
    const auto data = simulate(model, curve(0.005, 0.1, 30), truth);
    Parameters start = truth;
    start["radius"] = 30.0;
    check_recovers(fit_curve(model, data, start, {{"radius"}}), truth);
    start["radius"] = 20.0;
    check_recovers(fit_curve(model, data, start, {{"radius"}}), truth);
    start["radius"] = 35.0;
    CHECK_THROWS_WITH(fit_curve(model, data, start, {{"radius"}}), ContainsSubstring("cannot start"));
}

TEST_CASE_METHOD(Spheres, "masked points are left out, though they have errors") {
    data.flags.resize(data.size());
    data.flags[3] = static_cast<std::uint8_t>(PointFlag::Masked);
    data.intensity[3] = 1e9;
    const auto result = fit_curve(model, data, start, free);
    check_recovers(result, truth);
    CHECK(result.points == 79);
    CHECK(all_warnings(result).empty());

    const double error = data.error[3];
    data.error.assign(data.size(), 0);
    data.error[3] = error;
    CHECK_THAT(all_warnings(fit_curve(model, data, start, free)), ContainsSubstring("unweighted"));
}

TEST_CASE_METHOD(WarmDevice, "a fit whose model misses the tolerance has not converged") {
    const ProblemFit result = fit(diverging_problem());
    CHECK_FALSE(result.converged);
    CHECK_THAT(all_warnings(result), ContainsSubstring("misses its tolerance") && ContainsSubstring("diverges"));
}

TEST_CASE_METHOD(Spheres, "an assumed unit of q is a notice, and no warning") {
    data.assumed_q_unit = "1/Å";
    const auto result = fit_curve(model, data, start, free);
    CHECK(all_warnings(result).empty());
    REQUIRE(result.notices.size() == 1);
    CHECK_THAT(result.notices[0], ContainsSubstring("assumed to be in 1/Å") && ContainsSubstring("--q-unit"));
}
