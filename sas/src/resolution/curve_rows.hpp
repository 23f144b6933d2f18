#pragma once

#include <fmt/format.h>

#include <algorithm>

#include "resolution/rows.hpp"

namespace clprog::sas::detail {

/// Where a pinhole's Gaussian is cut off, in standard deviations.
constexpr Interval pinhole_range{-2.5, 3};

/// What the rows of a curve have in common, whatever their resolution.
class CurveRows : public ResolutionRows {
public:
    explicit CurveRows(const Curve& curve) : curve_(curve), largest_q_(std::ranges::max(curve.q)) {}

    [[nodiscard]] std::size_t size() const final { return curve_.q.size(); }
    [[nodiscard]] std::string describe(std::size_t row) const final { return fmt::format("q = {:.4g}", curve_.q[row]); }
    [[nodiscard]] double quiet_from(const LengthScales& /*scales*/) const final { return 4 * largest_q_; }

protected:
    [[nodiscard]] const Curve& curve() const { return curve_; }

private:
    const Curve& curve_;
    double largest_q_;
};

}  // namespace clprog::sas::detail
