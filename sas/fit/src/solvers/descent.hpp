#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "problem/objective.hpp"

namespace clprog::sas::fitting {

/// The way downhill from one start.
struct Descent {
    enum class State { Going, Converged, Stalled };

    Trial at{};
    std::size_t number = 0;  ///< of its start; 0 is the given one
    State state = State::Going;
    std::size_t steps = 0;
    double damping = 0;  ///< set by the first step
    double damping_growth = 2;
    std::optional<std::size_t> held{};  ///< a variable that stays as it is; not a linear one
};

/// Is told the best descent at each step, and may throw.
using StepWatcher = std::function<void(const Descent&)>;

/// Moves each descent downhill within the bounds, until it ends or has taken `most_steps` in all. Whole numbers stay
/// as they are. All of them step together, in one call of the objective for each step.
void descend(Objective& objective, std::vector<Descent>& descents, Care care, std::size_t most_steps,
             const StepWatcher& watch);

/// The variance of a residual: 1 for a good fit with honest errors, and more for a worse one.
[[nodiscard]] double residual_variance(const ResolvedProblem& problem, const Trial& trial);

}  // namespace clprog::sas::fitting
