#pragma once

#include <span>
#include <vector>

#include "solvers/descent.hpp"

namespace clprog::sas::fitting {

/// Points along the floor of each valley that leads away from the best minima, for as far as it has any weight.
/// A sampler would take very long to creep to the end of a thin, curved one.
///
/// Each point's curvature includes a restraint along the valley, so that it describes only its own stretch of it.
/// `ranges` are finite, and hold the minima.
[[nodiscard]] std::vector<Trial> follow_ridges(Objective& objective, std::span<const Descent> minima,
                                               std::span<const Range> ranges, const StepWatcher& watch);

}  // namespace clprog::sas::fitting
