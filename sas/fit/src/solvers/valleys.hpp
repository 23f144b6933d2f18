#pragma once

#include <span>
#include <vector>

#include "solvers/levenberg_marquardt.hpp"

namespace clprog::sas::fitting {

/// Positions along each valley of the cost that leaves one of the best minima, as far as the posterior there matters.
/// Random proposals would take very long to reach the end of a thin, curved valley.
///
/// This is the profile likelihood (D. M. Bates and D. G. Watts, Nonlinear Regression Analysis and Its Applications,
/// 1988, chapter 6): one variable is moved in strides, and the others are fitted again. Only strongly correlated
/// variables are profiled, and each fit gets only a few steps, since the result serves only to shape proposals.
///
/// Each result has extra curvature along the valley, so that its Gaussian covers only its own stride.
/// `ranges` are finite, and contain the minima.
[[nodiscard]] std::vector<TrialFit> follow_valleys(Objective& objective, std::span<const Descent> minima,
                                                   std::span<const Range> ranges, const StepCallback& on_step);

}  // namespace clprog::sas::fitting
