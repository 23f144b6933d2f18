#pragma once

#include <vector>

#include "problem/objective.hpp"

namespace clprog::sas::fitting {

/// The inverse of JᵀJ, over those combinations of the variables that change the residuals.
struct Covariance {
    std::vector<Vector> matrix{};
    std::vector<bool>
        determined{};  ///< false where others can make up for a change in this variable, or none is needed
};

/// `noise` is the relative error of the columns. Those that are dependent to within it count as dependent.
[[nodiscard]] Covariance covariance(const std::vector<Vector>& columns, double noise);

/// How far chi-squared would fall in a full Gauss-Newton step.
[[nodiscard]] double predicted_gain(const std::vector<Vector>& columns, const Vector& residuals, double noise);

}  // namespace clprog::sas::fitting
