#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "io/trace.hpp"

namespace clsas {

/// The range of an axis, which covers all the finite values. It is logarithmic if that is wanted and most are positive.
struct AxisRange {
    /// `margin` is the room at each end, as a share of the range.
    AxisRange(std::vector<double> values, bool want_logarithmic, double margin);

    /// Sets the range and the labels of the axis x, y or cb.
    [[nodiscard]] std::string commands(std::string_view axis) const;

    /// For a small panel: the same, with about `count` ticks on a linear axis.
    [[nodiscard]] std::string commands(std::string_view axis, double count) const;

    bool logarithmic = false;
    double low = 0;
    double high = 0;
};

/// The greatest of 1, 2 or 5 times a power of ten that is not above `limit`.
[[nodiscard]] double round_step_below(double limit);

/// The limit of a symmetric axis that holds this share of the residuals.
[[nodiscard]] double residual_limit(std::vector<double> residuals, double share);

[[nodiscard]] std::string_view residual_label(const Trace& trace);

}  // namespace clsas
