#pragma once

#include "resolution/rows.hpp"

namespace clprog::sas::detail {

/// Where a pinhole's Gaussian is cut off, in standard deviations.
constexpr Interval pinhole_range{-2.5, 3};

/// What the rows of a curve have in common, whatever their resolution.
class CurveRows : public Rows {
public:
    explicit CurveRows(const Curve& curve);

    [[nodiscard]] std::size_t size() const final { return curve_.q.size(); }
    [[nodiscard]] std::string describe(std::size_t row) const final;
    [[nodiscard]] double quiet_from(const LengthScales& /*scales*/) const final { return 4 * largest_q_; }

protected:
    [[nodiscard]] const Curve& curve() const { return curve_; }

private:
    const Curve& curve_;
    double largest_q_;
};

/// For a curve that has a profile in either direction.
[[nodiscard]] std::unique_ptr<Rows> profile_rows(const Curve& curve);

}  // namespace clprog::sas::detail
