#include "solvers/minimise.hpp"

#include <ceres/cost_function.h>
#include <ceres/problem.h>
#include <ceres/solver.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <exception>

#include "diagnostics/covariance.hpp"

namespace clprog::sas::fitting {
namespace {

// Distances from the minimum, in standard errors.
constexpr double close_enough = 0.01;
constexpr double close_enough_when_stalled = 0.3;

// A step longer than this many times a parameter's size is a wild guess, and may be very costly to evaluate.
constexpr double longest_step = 4;

// The objective as Ceres sees it, and the judge of when to stop.
class Search final : public ceres::CostFunction, public ceres::IterationCallback {
public:
    Search(Objective& objective, Linearisation start, const std::function<void(double)>& on_step)
        : objective_(objective), on_step_(on_step) {
        set_num_residuals(static_cast<int>(objective.size()));
        mutable_parameter_block_sizes()->push_back(static_cast<int>(objective.variables().size()));
        // Ceres has absolute thresholds, so it gets numbers of ordinary size. Powers of two keep the bounds exact.
        for (std::size_t j = 0; j < start.columns.size(); ++j) {
            const Variable& variable = objective.variables()[j];
            const double x = start.trial.x[j];
            units_.push_back(std::exp2(std::logb(variable.role != Role::Shape && x != 0 ? x : variable.magnitude)));
        }
        const double size = std::max(objective.signal(), start.chi2);
        gain_ = size > 0 ? 1e4 / std::sqrt(size) : 1;
        move_to(std::move(start));
    }

    bool Evaluate(const double* const* parameters, double* residuals, double** jacobians) const override {
        try {
            Vector x(units_.size());
            for (std::size_t j = 0; j < x.size(); ++j) x[j] = parameters[0][j] * units_[j];
            return jacobians == nullptr ? try_point(x, residuals) : accept_point(x, residuals, jacobians[0]);
        } catch (...) {
            // Ceres is not written for exceptions to pass through it.
            exception_ = std::current_exception();
            return jacobians != nullptr && write_current(residuals, jacobians[0]);
        }
    }

    ceres::CallbackReturnType operator()(const ceres::IterationSummary& /*summary*/) override {
        const bool done = exception_ || lost_ || is_within(close_enough);
        return done ? ceres::SOLVER_TERMINATE_SUCCESSFULLY : ceres::SOLVER_CONTINUE;
    }

    /// Whether the minimum is predicted to be this many standard errors away at most, or within the model's noise.
    [[nodiscard]] bool is_within(double standard_errors, double chi2_noise = 0) const {
        const double chi2_reduced = current_.chi2 / objective_.freedom();
        const double variance = objective_.weighted() ? std::min(chi2_reduced, 1.0) : chi2_reduced;
        const double noise_floor = objective_.noise() * objective_.noise() * objective_.signal();
        return predicted_gain_ <= standard_errors * standard_errors * variance + noise_floor + chi2_noise;
    }

    [[nodiscard]] const Vector& units() const { return units_; }

    [[nodiscard]] const Linearisation& current() const {
        if (exception_) std::rethrow_exception(exception_);
        return current_;
    }

private:
    bool try_point(const Vector& x, double* residuals) const {
        for (std::size_t j = 0; j < x.size(); ++j) {
            const Variable& variable = objective_.variables()[j];
            const double here = current_.trial.x[j];
            const double reach = longest_step * std::max(std::abs(here), variable.magnitude);
            if (variable.role == Role::Shape && std::abs(x[j] - here) > reach) return false;
        }
        const auto trials = objective_.evaluate({x});
        if (!trials.front().valid()) return false;
        std::ranges::transform(objective_.residuals(trials.front()), residuals, [&](double r) { return gain_ * r; });
        return true;
    }

    bool accept_point(const Vector& x, double* residuals, double* jacobian) const {
        if (x != current_.trial.x) {
            auto next = objective_.linearise(x);
            lost_ = !next.trial.valid();
            if (!lost_) move_to(std::move(next));
        }
        on_step_(current_.chi2 / objective_.freedom());
        return write_current(residuals, jacobian);
    }

    // Ceres only clips its steps to the bounds, and then crawls. So a variable that presses on a bound is held there,
    // by a zero column, and the others get the step that is best without it.
    void move_to(Linearisation point) const {
        current_ = std::move(point);
        free_columns_ = current_.columns;
        for (std::size_t j = 0; j < free_columns_.size(); ++j) {
            const Variable& variable = objective_.variables()[j];
            const double x = current_.trial.x[j];
            const double uphill = dot(current_.columns[j], current_.residuals);
            if ((x <= variable.low && uphill > 0) || (x >= variable.high && uphill < 0)) {
                std::ranges::fill(free_columns_[j], 0.0);
            }
        }
        predicted_gain_ = predicted_gain(free_columns_, current_.residuals, objective_.derivative_noise());
    }

    bool write_current(double* residuals, double* jacobian) const {
        for (std::size_t i = 0; i < objective_.size(); ++i) {
            residuals[i] = gain_ * current_.residuals[i];
            for (std::size_t j = 0; j < units_.size(); ++j) *jacobian++ = gain_ * units_[j] * free_columns_[j][i];
        }
        return true;
    }

    Objective& objective_;
    const std::function<void(double)>& on_step_;
    Vector units_;
    double gain_ = 1;
    // Ceres calls Evaluate as a const function.
    mutable Linearisation current_;
    mutable std::vector<Vector> free_columns_;
    mutable double predicted_gain_ = 0;
    mutable bool lost_ = false;
    mutable std::exception_ptr exception_;
};

ceres::Solver::Options solver_options(Search& search, std::size_t max_iterations) {
    ceres::Solver::Options options;
    options.linear_solver_type = ceres::DENSE_QR;
    options.max_num_iterations = static_cast<int>(std::min<std::size_t>(max_iterations, 1'000'000'000));
    // Ceres would begin with a full Gauss-Newton step. Damped first steps depend less on the accidents of the start.
    options.initial_trust_region_radius = 10;
    // The line search that bounds switch on would ask for a Jacobian at every trial point.
    options.max_num_line_search_step_size_iterations = 0;
    // The search decides when it has converged; these only end one that has stalled.
    options.function_tolerance = 1e-12;
    options.parameter_tolerance = 1e-11;
    options.gradient_tolerance = 0;
    options.logging_type = ceres::SILENT;
    options.callbacks.push_back(&search);
    return options;
}

}  // namespace

Minimum minimise(Objective& objective, Linearisation start, std::size_t max_iterations,
                 const std::function<void(double)>& on_step) {
    Vector x = start.trial.x;
    Search search(objective, std::move(start), on_step);
    ceres::Problem::Options ownership;
    ownership.cost_function_ownership = ceres::DO_NOT_TAKE_OWNERSHIP;
    ceres::Problem problem(ownership);
    problem.AddResidualBlock(&search, nullptr, x.data());
    for (std::size_t j = 0; j < x.size(); ++j) {
        const Variable& variable = objective.variables()[j];
        const double unit = search.units()[j];
        x[j] /= unit;
        if (std::isfinite(variable.low))
            problem.SetParameterLowerBound(x.data(), static_cast<int>(j), variable.low / unit);
        if (std::isfinite(variable.high))
            problem.SetParameterUpperBound(x.data(), static_cast<int>(j), variable.high / unit);
    }
    ceres::Solver::Summary summary;
    ceres::Solve(solver_options(search, max_iterations), &problem, &summary);

    Minimum minimum{search.current()};
    if (search.is_within(close_enough)) return minimum;
    const double chi2_noise = 2 * objective.noise() * std::sqrt(minimum.at.chi2 * objective.signal());
    if (summary.termination_type == ceres::NO_CONVERGENCE) {
        minimum.failure = fmt::format("it reached the limit of {} iterations", max_iterations);
    } else if (!search.is_within(close_enough_when_stalled, chi2_noise)) {
        minimum.failure = "no step lowers chi-squared, though its slope is not zero";
    }
    return minimum;
}

}  // namespace clprog::sas::fitting
