// The model is linear in its scale and background, so their best values follow from a few sums with no new evaluation.
#pragma once

#include <span>

#include "problem/resolved.hpp"

namespace clprog::sas::fitting {

/// Inner products among three vectors of a data set, each divided by the errors: its unscaled curve, a flat line of
/// height 1, and the measured intensities.
struct InnerProducts {
    double curve_curve = 0;
    double curve_flat = 0;
    double curve_data = 0;
    double flat_flat = 0;
    double flat_data = 0;
};

enum class LinearVariables { All, OfOneDataSet };

/// Moves the linear variables of `x` towards their best values within their bounds, by coordinate descent. It reaches
/// them if each data set has a background of its own. A positive scale stays positive. `inner_products` has an entry
/// for each data set.
void solve_linear_variables(const ResolvedProblem& problem, std::span<const InnerProducts> inner_products,
                            LinearVariables which, Vector& x);

}  // namespace clprog::sas::fitting
