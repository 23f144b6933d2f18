#pragma once

#include <cstddef>
#include <vector>

#include "quadrature/gauss.hpp"

namespace clprog::sas::detail {

/// The orthogonal polynomials of a list of weighted points, from which come its Gauss rules.
///
/// Lanczos' process gives the Jacobi matrix (Gautschi, Orthogonal Polynomials: Computation and Approximation, 2004,
/// section 2.2), and its eigenvectors give the rules (Golub and Welsch, Math. Comp. 23 (1969) 221). Gautschi keeps the
/// process stable with rotations. We reorthogonalise, so that the order can be raised a step at a time.
class OrthogonalPolynomials {
public:
    /// The weights sum to 1.
    explicit OrthogonalPolynomials(const Rule& points);

    /// Makes the functions below available up to `order`. Returns false if too few of the points count for that.
    [[nodiscard]] bool extend_to(std::size_t order);

    /// The `order` nodes that give the same mean as the points for every polynomial of degree below 2 * `order`.
    [[nodiscard]] Rule gauss_rule(std::size_t order) const;

    /// The highest frequency w for which that rule gives the mean of cos(w x + any phase) within `error`.
    [[nodiscard]] double resolved_frequency(std::size_t order, double error) const;

private:
    std::vector<double> positions_;
    std::vector<std::vector<double>> basis_;  // each polynomial at the points, times the root of the weight
    std::vector<double> diagonal_;            // of the Jacobi matrix
    std::vector<double> beside_;              // its off-diagonal, with one entry more than the matrix needs
};

}  // namespace clprog::sas::detail
