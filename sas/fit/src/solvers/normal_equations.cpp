#include "solvers/normal_equations.hpp"

#include "solvers/scaled_curvature.hpp"

namespace clprog::sas::fitting {
namespace {

using Eigen::Index;
using Eigen::VectorXd;

// Added to the diagonal of 1, so that a singular matrix gives a long step and not a failure.
constexpr double min_damping = 1e-10;
constexpr int max_passes = 12;

}  // namespace

// All its vectors are in the scaled variables of ScaledCurvature.
class NormalEquations::State {
public:
    explicit State(const QuadraticModel& quadratic)
        : curvature_(quadratic),
          size_(curvature_.size()),
          gradient_(curvature_.scales.cwiseProduct(VectorXd::Map(quadratic.gradient.data(), size_))) {
        factors_.analyzePattern(curvature_.lower);
    }

    // Each pass solves for the variables that are not held, moves as far as the bounds allow, and then holds the
    // variables that have reached a bound.
    Step solve(std::span<const double> damping, std::span<const Range> step_bounds) {
        const VectorXd& scales = curvature_.scales;
        VectorXd scaled_damping(size_), low(size_), high(size_);
        std::vector<bool> held(to_size(size_));
        for (Index j = 0; j < size_; ++j) {
            scaled_damping(j) = min_damping + damping[to_size(j)] * square(scales(j));
            low(j) = scales(j) > 0 ? step_bounds[to_size(j)].low / scales(j) : 0;
            high(j) = scales(j) > 0 ? step_bounds[to_size(j)].high / scales(j) : 0;
            held[to_size(j)] = (low(j) == 0 && gradient_(j) >= 0) || (high(j) == 0 && gradient_(j) <= 0);
        }
        VectorXd step = VectorXd::Zero(size_);
        for (int pass = 0; pass < max_passes; ++pass) {
            const VectorXd downhill = -(gradient_ + curvature_.times(step) + scaled_damping.cwiseProduct(step));
            const VectorXd move = solve_holding(held, scaled_damping, downhill);
            if (!move.allFinite()) break;
            double feasible = 1;  // the fraction of the move that stays within the bounds
            for (Index j = 0; j < size_; ++j) {
                if (move(j) != 0) feasible = std::min(feasible, ((move(j) < 0 ? low(j) : high(j)) - step(j)) / move(j));
            }
            // This aims just past the first bound, so that rounding cannot leave its variable short of it.
            const VectorXd shortened = (step + feasible * (1 + 1e-12) * move).cwiseMax(low).cwiseMin(high);
            const VectorXd projected = (step + move).cwiseMax(low).cwiseMin(high);
            step = predicted_decrease(projected) >= predicted_decrease(shortened) ? projected : shortened;
            if (feasible == 1) break;
            for (Index j = 0; j < size_; ++j) {
                if ((move(j) < 0 && step(j) == low(j)) || (move(j) > 0 && step(j) == high(j))) held[to_size(j)] = true;
            }
        }
        Step result{Vector(to_size(size_)), predicted_decrease(step)};
        for (Index j = 0; j < size_; ++j) {
            const Range bounds = step_bounds[to_size(j)];
            const bool moved = step(j) != 0;
            result.change[to_size(j)] = moved && step(j) == low(j)    ? bounds.low
                                        : moved && step(j) == high(j) ? bounds.high
                                                                      : step(j) * scales(j);
        }
        return result;
    }

private:
    [[nodiscard]] double predicted_decrease(const VectorXd& step) const {
        return -step.dot(2 * gradient_ + curvature_.times(step));
    }

    VectorXd solve_holding(const std::vector<bool>& held, const VectorXd& damping, VectorXd right_side) {
        SparseMatrix matrix = curvature_.holding(held);
        matrix.diagonal() += damping;
        for (Index j = 0; j < size_; ++j) {
            if (held[to_size(j)]) right_side(j) = 0;
        }
        factors_.factorize(matrix);
        return factors_.solve(right_side);
    }

    ScaledCurvature curvature_;
    Index size_;
    VectorXd gradient_;
    SparseCholesky factors_;
};

NormalEquations::NormalEquations(const QuadraticModel& quadratic) : state_(std::make_unique<State>(quadratic)) {}

NormalEquations::~NormalEquations() = default;

Step NormalEquations::solve(std::span<const double> damping, std::span<const Range> step_bounds) {
    return state_->solve(damping, step_bounds);
}

}  // namespace clprog::sas::fitting
