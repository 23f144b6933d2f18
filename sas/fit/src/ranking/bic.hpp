// The Bayesian information criterion, χ² + k ln n (G. Schwarz, Annals of Statistics 6 (1978) 461). It departs from that
// in two ways, which the functions below explain. A ranking has one data set.
#pragma once

#include <clprog/sas/fit.hpp>

#include "problem/numbers.hpp"

namespace clprog::sas::fitting {

[[nodiscard]] inline double chi2_of(const ProblemFit& result) { return result.curves.front().chi2; }

[[nodiscard]] inline bool is_weighted(const ProblemFit& result) { return !result.curves.front().data.error.empty(); }

/// k ln n. Two degenerate parameters count as one, since the data fix only one combination of them.
[[nodiscard]] inline double bic_penalty(const ProblemFit& result) {
    const auto undetermined = std::ranges::count(result.parameters, infinity, &FittedParameter::standard_error);
    const auto parameters = std::ssize(result.parameters) - undetermined / 2;
    return static_cast<double>(parameters) * std::log(static_cast<double>(result.points));
}

/// χ² is divided by the `variance` of a residual. Otherwise, errors that are too small, or a misfit that all the models
/// share, would make every difference look decisive.
[[nodiscard]] inline double bic(const ProblemFit& result, double variance) {
    return chi2_of(result) / variance + bic_penalty(result);
}

/// The variance of a residual, as a fit estimates it. With errors in the data, it is at least 1.
[[nodiscard]] inline double variance_from(const ProblemFit& result) {
    return std::max(result.chi2_reduced, is_weighted(result) ? 1 : std::numeric_limits<double>::min());
}

}  // namespace clprog::sas::fitting
