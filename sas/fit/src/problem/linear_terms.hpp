// Scales and backgrounds enter linearly, so their best values follow from a few sums, with no further evaluation.
#pragma once

#include <span>

#include "problem/resolved.hpp"

namespace clprog::sas::fitting {

/// Scalar products among a data set's shape, a flat line of height 1 and its data, each divided by the errors.
struct Overlaps {
    double shape_shape = 0;
    double shape_flat = 0;
    double shape_data = 0;
    double flat_flat = 0;
    double flat_data = 0;
};

enum class LinearVariables { All, OfOneDataSet };

/// Moves the linear variables of `x` towards their best values within their bounds, and reaches them if each data set
/// has its own background. A positive scale stays positive. `overlaps` has an entry for each data set.
void solve_linear_variables(const ResolvedProblem& problem, std::span<const Overlaps> overlaps, LinearVariables which,
                            Vector& x);

}  // namespace clprog::sas::fitting
