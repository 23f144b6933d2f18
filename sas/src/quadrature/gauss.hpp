#pragma once

#include <cstddef>
#include <vector>

namespace clprog::sas::detail {

struct Node {
    double x = 0;
    double weight = 0;
    auto operator<=>(const Node&) const = default;
};

using Rule = std::vector<Node>;

/// The Gauss-Legendre nodes of order 2 * `count` that are positive, each given as its angle: x is arccos of the node.
/// Weights sum to 1. It takes time in proportion to `count`.
[[nodiscard]] Rule polar_rule(std::size_t count);

/// The Gauss-Legendre rule of an even order on [-1, 1], ascending, with weights that sum to 1.
[[nodiscard]] Rule legendre_rule(std::size_t order);

/// The orthogonal polynomials of a list of weighted points, from which come its Gauss rules.
class OrthogonalPolynomials {
public:
    /// The weights sum to 1. Stops short of `order` if there are too few points that count.
    OrthogonalPolynomials(const Rule& points, std::size_t order);

    /// The highest order that `gauss_rule` gives.
    [[nodiscard]] std::size_t order() const { return diagonal_.size(); }

    /// The `order` nodes that give the same mean as the points for every polynomial of degree below 2 * `order`.
    [[nodiscard]] Rule gauss_rule(std::size_t order) const;

    /// The highest frequency w for which that rule gives the mean of cos(w x + any phase) within `error`.
    [[nodiscard]] double resolved_frequency(std::size_t order, double error) const;

private:
    std::vector<double> diagonal_;  // of the Jacobi matrix
    std::vector<double> beside_;    // its off-diagonal, with one entry more than the matrix needs
};

}  // namespace clprog::sas::detail
