#pragma once

#include <cstdint>
#include <vector>

namespace clprog::sas::detail {

/// The q at which the models are evaluated, and the matrix that takes those values to the measured points.
struct Sampling {
    std::vector<double> q{};
    std::vector<double> qx{};  // for a pattern
    std::vector<double> qy{};

    /// For each row, the start of its weights and of its run of points; then the end of the weights.
    /// Empty if the values are the result as they are.
    std::vector<std::uint32_t> rows{};
    std::vector<double> weights{};
    bool in_panels = false;  // the points are Gauss nodes of panels, from which errors are estimated

    [[nodiscard]] std::size_t row_count() const { return rows.size() / 2; }
};

}  // namespace clprog::sas::detail
