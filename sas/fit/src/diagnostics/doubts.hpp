#pragma once

#include <string>
#include <vector>

#include "solvers/normal_equations.hpp"
#include "solvers/search.hpp"

namespace clprog::sas::fitting {

/// The reasons to doubt a fit, in words. `result` is complete but for its warnings.
[[nodiscard]] std::vector<std::string> doubts(const ResolvedProblem& problem, const SearchResult& found,
                                              const Covariance& covariance, const ProblemFit& result);

/// A warning with advice if the model is hopeless for these curves, and otherwise nothing.
[[nodiscard]] std::optional<std::string> hopeless_warning(const ResolvedProblem& problem,
                                                          const std::vector<FittedCurve>& curves);

}  // namespace clprog::sas::fitting
