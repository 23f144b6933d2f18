// Chooses the starts of a search. Nothing here is random, so every run gives the same starts.
#pragma once

#include "problem/objective.hpp"

namespace clprog::sas::fitting {

/// Up to `count` starts that differ from `base` in the `searched` variables, the most promising first. They are picked
/// by their cost from many more candidates, which fill the search ranges evenly.
[[nodiscard]] std::vector<Vector> spread_starts(Objective& objective, const Vector& base, const Indices& searched,
                                                std::size_t count);

/// Up to `count` starts that keep the shared variables of `base`, while each data set takes its own best values of
/// the `searched` variables that it alone has. One start would rarely be good for many data sets at once.
[[nodiscard]] std::vector<Vector> starts_by_data_set(Objective& objective, const TrialFit& base,
                                                     const Indices& searched, std::size_t count);

/// Copies of `base` in which one of the longer `searched` lengths lies beyond its search range. A particle that is too
/// large to resolve leaves ripples with many local minima, which a descent cannot cross.
[[nodiscard]] std::vector<Vector> longer_lengths(const ResolvedProblem& problem, const Vector& base,
                                                 const Indices& searched);

/// Copies of `base` in which one integer variable has another value: each nearby one, and some distant ones.
[[nodiscard]] std::vector<Vector> other_integers(const ResolvedProblem& problem, const Vector& base);

}  // namespace clprog::sas::fitting
