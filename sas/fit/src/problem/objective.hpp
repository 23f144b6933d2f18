#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "problem/comparison.hpp"

namespace clprog::sas::fitting {

/// A point of the variables, and how well it fits.
struct Trial {
    Vector x{};
    double cost = infinity;  ///< chi-squared and the penalties of normal priors; infinite if the point is refused
    double chi2 = infinity;
    Vector chi2_by_data{};
    Quadratic quadratic{};  ///< empty unless derivatives were asked for

    [[nodiscard]] bool valid() const { return cost < infinity; }
};

/// How much care derivatives get.
enum class Care {
    Many,   ///< for many points that may lie far apart
    Few,    ///< for a few that lie close together
    Final,  ///< for the standard errors
};

/// The cost of a problem as a function of its variables. Every call takes many points, and keeps all the data sets'
/// evaluators busy at once. `problem` must outlive it.
class Objective {
public:
    Objective(const ResolvedProblem& problem, const EvaluatorOptions& options);

    /// The cost of each point, after its linear variables have been solved for.
    [[nodiscard]] std::vector<Trial> screen(std::vector<Vector> points, LinearVariables which = LinearVariables::All);

    /// The same with derivatives.
    [[nodiscard]] std::vector<Trial> linearise(std::vector<Vector> points, Care care);

    /// The chi-squared of each point as it stands; infinite where it is refused.
    [[nodiscard]] Vector chi2(std::span<const Vector> points);

    /// One data set's model at each point as it stands; NaN where it is refused.
    [[nodiscard]] std::vector<Vector> intensities(std::size_t data_set, std::vector<Vector> points);

    /// One data set's model at one point, with its warnings. Throws InputError with the reason if it is refused.
    [[nodiscard]] Result evaluate(std::size_t data_set, const Vector& x);

    /// The chi-squared of a model that is 0 everywhere.
    [[nodiscard]] double signal() const { return signal_; }

    /// The relative error of the model's values that is left by rounding and by changes of adaptive order.
    [[nodiscard]] double noise() const { return noise_; }

    /// The relative error that rounding leaves in a column of the Jacobian.
    [[nodiscard]] double derivative_noise() const { return rounding_ / relative_step_; }

    [[nodiscard]] const ResolvedProblem& problem() const { return problem_; }
    [[nodiscard]] std::size_t evaluations() const { return evaluations_; }
    [[nodiscard]] const std::vector<std::string>& notices() const { return notices_; }

private:
    [[nodiscard]] std::vector<Trial> assess(std::vector<Vector> points, Differences differences, LinearVariables which);
    [[nodiscard]] Trial read_trial(std::size_t point, Vector x, bool with_derivatives, LinearVariables which) const;
    void collect();

    const ResolvedProblem& problem_;
    std::deque<Comparison> comparisons_;
    std::vector<std::string> notices_;
    double signal_ = 0;
    double rounding_ = 0;
    double noise_ = 0;
    bool central_ = false;
    double relative_step_ = 0;
    std::size_t evaluations_ = 0;
};

}  // namespace clprog::sas::fitting
