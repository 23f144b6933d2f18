#pragma once

#include <clprog/sas/fit.hpp>
#include <vector>

#include "solvers/descent.hpp"

namespace clprog::sas::fitting {

/// A fit with honest errors is hopeless above this reduced chi-squared.
constexpr double hopeless_chi2 = 10;

struct SearchResult {
    /// The best descent, with its final derivatives, and then the other distinct minima in order.
    std::vector<Descent> minima{};
    /// If the given start was hopeless and a wider search did better, the reduced chi-squared that it had led to.
    std::optional<double> abandoned_start{};
    std::size_t evaluations = 0;  ///< other than those of the objective that was passed
};

/// Looks for the minima of the objective as FitOptions describes. Throws InputError if no start can be evaluated.
[[nodiscard]] SearchResult search(Objective& objective, const FitOptions& options);

}  // namespace clprog::sas::fitting
