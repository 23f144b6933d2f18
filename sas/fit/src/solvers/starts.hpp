#pragma once

#include "problem/objective.hpp"

namespace clprog::sas::fitting {

/// `count` starting points spread within the bounds, the same on every run. Each is the best of a few candidates,
/// and there are fewer if some have no valid candidate. Throws InputError if a bound is missing.
[[nodiscard]] std::vector<Vector> spread_starts(Objective& objective, std::size_t count);

}  // namespace clprog::sas::fitting
