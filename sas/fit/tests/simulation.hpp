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

template <class Result>
std::string all_warnings(const Result& result) {
    std::string text;
    for (const auto& warning : result.warnings) text += warning + '\n';
    return text;
}

template <class Result>
void check_recovers(const Result& result, const Parameters& truth, double standard_errors = 3) {
    CHECK(result.converged);
    for (const auto& [name, value, error] : result.parameters) {
        INFO(name);
        REQUIRE(std::isfinite(error));
        CHECK_THAT(value, WithinAbs(std::get<double>(truth.at(name)), standard_errors * error));
    }
}
