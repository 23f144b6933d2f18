#pragma once

#include <cstddef>
#include <vector>

namespace clprog::sas::detail {

struct QuadratureNode {
    double x = 0;
    double weight = 0;
    auto operator<=>(const QuadratureNode&) const = default;
};

using Rule = std::vector<QuadratureNode>;

/// The Gauss-Legendre nodes of order 2 * `count` that are positive, each given as its angle: x is arccos of the node.
/// Weights sum to 1. It takes time in proportion to `count`.
///
/// This is Newton's method in the angle, on Stieltjes' asymptotic series, after Hale and Townsend, SIAM J. Sci. Comput.
/// 35 (2013) A652. Near the poles they use a series of Bessel functions. We use the recurrence, since only a dozen
/// nodes lie there.
[[nodiscard]] Rule polar_rule(std::size_t count);

/// The Gauss-Legendre rule of an even order on [-1, 1], ascending, with weights that sum to 1.
[[nodiscard]] Rule legendre_rule(std::size_t order);

}  // namespace clprog::sas::detail
