#pragma once

#include <memory>
#include <span>

#include "problem/quadratic_model.hpp"

namespace clprog::sas::fitting {

struct Step {
    Vector change{};
    double predicted_decrease = 0;  ///< of the cost, by the quadratic model
};

/// Solves (JᵀJ + diag(damping)) step = -Jᵀr within bounds. The matrix is sparse, so the work grows linearly with the
/// number of data sets.
///
/// Bounds are met by an active-set method (Nocedal and Wright, Numerical Optimization, 2nd ed., 2006, chapter 16).
/// Unlike the full method, it never releases a variable that has reached a bound during a step, and it stops after a
/// few passes. A step need only lower the cost, and the next one starts with a new active set.
class NormalEquations {
public:
    explicit NormalEquations(const QuadraticModel& quadratic);
    ~NormalEquations();

    /// `step_bounds` limits the change of each variable, and each of them contains 0.
    [[nodiscard]] Step solve(std::span<const double> damping, std::span<const Range> step_bounds);

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace clprog::sas::fitting
