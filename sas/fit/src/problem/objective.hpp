#pragma once

#include <optional>
#include <span>
#include <vector>

#include "problem/variable.hpp"

namespace clprog::sas::fitting {

using Vector = std::vector<double>;

/// The model at one point of the free parameters.
struct Trial {
    Vector x{};
    Vector shape{};  ///< the intensity with scale 1 and no background; empty if there is an error
    std::string error{};
    std::vector<std::string> warnings{};

    [[nodiscard]] bool valid() const { return error.empty(); }
};

/// A trial with the derivatives of its residuals.
struct Linearisation {
    Trial trial{};
    Vector residuals{};
    std::vector<Vector> columns{};  ///< one for each variable; zero if no neighbour can be evaluated
    double chi2 = 0;
};

[[nodiscard]] double dot(std::span<const double> a, std::span<const double> b);

/// Weighted residuals as a function of the free parameters.
class Objective {
public:
    /// Every point of `data` has a positive error, or it has no errors.
    Objective(const Model& model, const DataSet& data, Parameters values, std::vector<Variable> variables,
              const EvaluatorOptions& options);

    /// Evaluates the points in one call.
    [[nodiscard]] std::vector<Trial> evaluate(std::vector<Vector> points);

    /// Evaluates `x` and its neighbours in one call, so that they share the grids that the evaluator adapts.
    /// Only the trial is filled in if `x` is invalid.
    [[nodiscard]] Linearisation linearise(const Vector& x);

    /// Moves a free scale and background of a valid trial to their best values, if those are within their bounds.
    void fit_linear_terms(Trial& trial) const;

    [[nodiscard]] Vector intensity(const Trial& trial) const;
    [[nodiscard]] Vector residuals(const Trial& trial) const;
    [[nodiscard]] double chi2(const Trial& trial) const;

    /// The chi-squared of a model that is 0 everywhere.
    [[nodiscard]] double signal() const { return dot(weighted_data_, weighted_data_); }

    /// The relative error of the model's values that is left by rounding and by changes of adaptive order.
    [[nodiscard]] double noise() const { return noise_; }

    /// The relative error that rounding leaves in a column of the Jacobian.
    [[nodiscard]] double derivative_noise() const { return rounding_ / relative_step_; }

    [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
    [[nodiscard]] std::size_t size() const { return weights_.size(); }
    [[nodiscard]] double freedom() const { return static_cast<double>(size() - variables_.size()); }
    [[nodiscard]] bool weighted() const { return weighted_; }
    [[nodiscard]] std::size_t evaluations() const { return evaluations_; }
    [[nodiscard]] const std::vector<std::string>& notices() const { return evaluator_.notices(); }

private:
    /// Scale or background: a variable, or else a fixed value.
    struct LinearTerm {
        std::optional<std::size_t> index{};
        double fixed = 0;

        [[nodiscard]] double at(const Vector& x) const { return index ? x[*index] : fixed; }
    };

    [[nodiscard]] LinearTerm linear_term(const Model& model, std::string_view name) const;
    [[nodiscard]] std::vector<Vector> neighbours(const Vector& x, std::size_t index, bool both_sides) const;
    [[nodiscard]] Vector slope(std::span<const Trial> trials, std::size_t index) const;
    [[nodiscard]] Vector weighted_shape(const Trial& trial) const;

    Evaluator evaluator_;
    Parameters values_;
    std::vector<Variable> variables_;
    LinearTerm scale_;
    LinearTerm background_;
    bool weighted_;
    Vector weights_;
    Vector weighted_data_;
    double rounding_;
    double noise_;
    bool central_;
    double relative_step_;
    std::size_t evaluations_ = 0;
};

}  // namespace clprog::sas::fitting
