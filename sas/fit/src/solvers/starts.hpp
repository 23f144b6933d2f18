// Where descents begin. All of it is the same on every run.
#pragma once

#include "problem/objective.hpp"

namespace clprog::sas::fitting {

/// Up to `count` promising starts that differ from `base` in the `searched` variables, the most promising first.
[[nodiscard]] std::vector<Vector> spread_starts(Objective& objective, const Vector& base, const Indices& searched,
                                                std::size_t count);

/// Up to `count` starts that keep the shared variables of `base`, while each data set takes its own best values of
/// the `searched` variables that it alone has. So a search need not be lucky in all data sets at once.
[[nodiscard]] std::vector<Vector> starts_by_data_set(Objective& objective, const Trial& base, const Indices& searched,
                                                     std::size_t count);

/// `base` with one of its greater `searched` lengths beyond its search range. The ripples of a particle that is too
/// large to resolve would keep a descent from getting there.
[[nodiscard]] std::vector<Vector> longer_lengths(const ResolvedProblem& problem, const Vector& base,
                                                 const Indices& searched);

/// `base` with other values of one whole number: all the near ones, and some far ones.
[[nodiscard]] std::vector<Vector> other_whole_numbers(const ResolvedProblem& problem, const Vector& base);

}  // namespace clprog::sas::fitting
