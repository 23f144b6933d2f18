#pragma once

#include "quadrature/density.hpp"
#include "quadrature/gauss.hpp"

namespace clprog::sas::detail {

/// Trapezoidal rules for a continuous distribution.
///
/// Under a smooth density, even steps need only one node for each wavelength of the integrand, and their error falls
/// exponentially: Trefethen and Weideman, SIAM Review 56 (2014) 385. To keep that convergence at an edge, a kink or a
/// skewed foot, the steps shrink geometrically towards it. The usual tanh substitution would do that too, but it leaves
/// the steps widest in the middle, where the integrand oscillates as fast. So ours adds a linear term.
///
/// For example, the mean of cos(50 x) over a Gaussian takes about 100 nodes:
///
///     const Density normal;
///     Rule rule = ContinuousRules(normal, significant_range(normal, {}, 17), {}, 17).rule(50);
class ContinuousRules {
public:
    /// The rules cover `range`, and their error is about exp(-e_folds).
    ContinuousRules(const Density& density, Interval range, const Growth& growth, double e_folds);

    /// The nodes for oscillations up to `frequency`, in radians for each width, with the steps divided by
    /// `oversampling`. They ascend, and their weights are not normalised.
    [[nodiscard]] Rule rule(double frequency, double oversampling = 1) const;

    /// About how many nodes that rule has, without building it.
    [[nodiscard]] double count(double frequency, double oversampling = 1) const;

    /// The frequency that the density's own shape adds to the integrand's.
    [[nodiscard]] double margin() const { return margin_; }

private:
    struct Segment;
    void add_segment(const Segment& segment, double rate, double step, Rule& rule) const;

    Density density_;
    Interval range_;
    Growth growth_;
    double e_folds_;
    bool is_broad_;  // skewed, and so wide that it is smooth only in the logarithm of the size
    double margin_;
    double crowding_;  // the frequency that is resolved in the logarithm of the distance from an edge
};

}  // namespace clprog::sas::detail
