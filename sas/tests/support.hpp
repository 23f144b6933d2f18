#pragma once

#include <clprog/context.hpp>
#include <clprog/sas.hpp>
#include <cmath>
#include <string>
#include <vector>

#include "support/catch.hpp"

namespace sas_test {

using namespace clprog::sas;

/// The test device's context. Holding it keeps compiled models from one test to the next.
inline const clprog::Context& shared_context() {
    static const clprog::Context context = clprog::Context::shared(evaluation_device());
    return context;
}

inline Evaluator evaluator(const std::string& model, Points points, EvaluatorOptions options = {}) {
    shared_context();
    return {Model(model), std::move(points), std::move(options)};
}

/// The intensity, with no background unless the parameters give one.
inline std::vector<double> intensity(const std::string& model, Parameters parameters, Points points,
                                     EvaluatorOptions options = {}) {
    parameters.try_emplace("background", 0.0);
    return evaluator(model, std::move(points), std::move(options))(parameters).intensity;
}

inline std::vector<double> curve(const std::string& model, Parameters parameters, std::vector<double> q) {
    return intensity(model, std::move(parameters), Curve{.q = std::move(q)});
}

inline void check_close(const std::vector<double>& got, const std::vector<double>& want, double relative = 1e-6,
                        double absolute = 0) {
    REQUIRE(got.size() == want.size());
    for (std::size_t point = 0; point < got.size(); ++point) {
        CAPTURE(point, got[point], want[point]);
        CHECK(std::abs(got[point] - want[point]) <= absolute + relative * std::abs(want[point]));
    }
}

inline std::vector<double> log_spaced(double low, double high, int count) {
    std::vector<double> values;
    values.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) values.push_back(low * std::pow(high / low, i / (count - 1.0)));
    return values;
}

}  // namespace sas_test
