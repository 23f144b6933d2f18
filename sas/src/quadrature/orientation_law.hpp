#pragma once

#include "quadrature/gauss.hpp"

namespace clprog::sas::detail {

/// The density of a particle's axis for each solid angle: exp(κ cos²β) by Maier and Saupe, or cosh(κ cos β) by Onsager.
/// Onsager's is the trial function of Ann. N. Y. Acad. Sci. 51 (1949) 627. Here κ is free, not fixed by a
/// concentration.
class OrientationLaw {
public:
    enum class Kind { MaierSaupe, Onsager };

    /// Its rules are wrong by about exp(-e_folds).
    OrientationLaw(Kind kind, double kappa, double e_folds) : kind_(kind), kappa_(kappa), e_folds_(e_folds) {}

    /// The rule for the mean of an even function with spherical harmonics up to `degree`. A node's x is its latitude,
    /// π/2 - β, and the weights sum to 1.
    [[nodiscard]] Rule latitudes(double degree) const;

    /// The mean of (3 cos²β - 1) / 2.
    [[nodiscard]] double order_parameter() const;

private:
    [[nodiscard]] double density_over_peak(double beta) const;

    Kind kind_;
    double kappa_, e_folds_;
};

/// Even steps from 0 to `range`, which integrate a function of that period, or of twice that period if it is even.
[[nodiscard]] Rule midpoint_rule(double range, double count);

}  // namespace clprog::sas::detail
