// What the covariance of a fit says about its free parameters and derived quantities.
#pragma once

#include "problem/resolved.hpp"
#include "solvers/covariance.hpp"

namespace clprog::sas::fitting {

/// Sets the `parameters`, `derived` and `correlations` of a result that already has its `chi2_reduced`.
void add_estimates(const ResolvedProblem& problem, const Vector& x, const Covariance& covariance, ProblemFit& result);

}  // namespace clprog::sas::fitting
