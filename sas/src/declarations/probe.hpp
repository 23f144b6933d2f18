#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

namespace clprog::sas::detail {

/// Where a model's source is to be called.
struct ProbeSample {
    std::array<double, 3> q{};            // qa, qb and qc, or qx and qy
    std::vector<double> values{};         // one for each entry of the model
    std::vector<double> set_up_values{};  // what its set-up sees; empty for the same
};

/// Calls a model's source at single points, with no averaging.
struct Probe {
    /// Gives, for each sample, the terms of each factor and then the contrasts. Gives no answers at all if the model
    /// refuses any sample, or has no finite value there.
    std::function<std::vector<std::vector<double>>(std::span<const ProbeSample>)> evaluate{};
    bool pattern = false;  // the source was compiled for a 2D pattern
    bool is_double = true;
};

}  // namespace clprog::sas::detail
