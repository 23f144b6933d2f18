#pragma once

#include <clprog/context.hpp>
#include <clprog/sas.hpp>
#include <clprog/sas/problem.hpp>
#include <cmath>

#include "support/catch.hpp"

using namespace clprog::sas;

// Keeps the programs compiled from one fit to the next within a test.
struct WarmDevice {
    clprog::Context context = clprog::Context::shared(evaluation_device());
};

inline Curve curve(double first, double last, int count) {
    Curve points;
    for (int i = 0; i < count; ++i) points.q.push_back(first * std::pow(last / first, i / (count - 1.0)));
    return points;
}

// Errors of 2%, and a scatter of `scatter` errors that is irregular but the same everywhere.
inline DataSet simulate(const Model& model, const Points& points, const Parameters& truth, double scatter = 1) {
    DataSet data{.points = points, .intensity = Evaluator(model, points)(truth).intensity};
    double phase = 0;
    for (double& value : data.intensity) {
        data.error.push_back(0.02 * std::abs(value));
        phase += 1;
        value += scatter * data.error.back() * std::sqrt(2.0) * std::sin(phase * phase);
    }
    return data;
}

// The pinhole of the first point reaches q = 0, where Porod's law diverges, so no evaluation can meet the tolerance.
inline Problem diverging_problem() {
    const Model model("porod");
    const DataSet data = simulate(model, Curve{.q = {0.001, 0.02, 0.03, 0.04}, .dq = {0.001}}, {});
    return make_problem(model, data, {{"scale", Free{.range = {0.5, 2}}}});
}

template <class Result>
std::string all_warnings(const Result& result) {
    std::string text;
    for (const auto& warning : result.warnings) text += warning + '\n';
    return text;
}

inline void check_recovers(const ProblemFit& result, const Parameters& truth, double standard_errors = 3) {
    CHECK(result.converged);
    for (const auto& [name, value, error] : result.parameters) {
        INFO(name);
        REQUIRE(std::isfinite(error));
        CHECK_THAT(value, WithinAbs(std::get<double>(truth.at(name)), standard_errors * error));
    }
}
