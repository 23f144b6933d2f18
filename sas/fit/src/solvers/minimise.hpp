#pragma once

#include <functional>

#include "problem/objective.hpp"

namespace clprog::sas::fitting {

struct Minimum {
    Linearisation at{};
    std::string failure{};  ///< empty if the search converged, and otherwise why not
};

/// Searches downhill from a valid start, within the bounds. `on_step` is told each reduced chi-squared, and may throw.
[[nodiscard]] Minimum minimise(Objective& objective, Linearisation start, std::size_t max_iterations,
                               const std::function<void(double)>& on_step);

}  // namespace clprog::sas::fitting
