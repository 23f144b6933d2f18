#include "problem/objective.hpp"

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <cmath>
#include <numeric>

namespace clprog::sas::fitting {
namespace {

// Of a sum of many terms, so a few times the unit of the type.
double rounding_error(Precision precision) {
    switch (precision) {
        case Precision::Double:
            return 1e-13;
        case Precision::Single:
            return 5e-7;
        case Precision::Fast:
            return 5e-6;
        case Precision::Half:
            break;
    }
    return 2e-3;
}

}  // namespace

double dot(std::span<const double> a, std::span<const double> b) {
    return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

Objective::Objective(const Model& model, const DataSet& data, Parameters values, std::vector<Variable> variables,
                     const EvaluatorOptions& options)
    : evaluator_(model, data.points, options),
      values_(std::move(values)),
      variables_(std::move(variables)),
      scale_(linear_term(model, "scale")),
      background_(linear_term(model, "background")),
      weighted_(!data.error.empty()),
      weights_(data.size(), 1.0),
      weighted_data_(data.intensity),
      rounding_(rounding_error(evaluator_.precision())),
      // The evaluator converges its sums to about a hundredth of the tolerance, and a cutoff drops whole points.
      noise_(std::max({rounding_, options.tolerance / 100, options.cutoff})),
      // Forward differences cost half as much, but their step must be too short for any more noise than this.
      central_(noise_ > 1e-7),
      relative_step_(central_ ? std::cbrt(noise_) / 4 : std::sqrt(noise_)) {
    if (evaluator_.size() != data.size()) throw InputError("the data have more or fewer intensities than points");
    if (std::holds_alternative<SpinEcho>(data.points)) {
        if (background_.index) throw InputError("SESANS has no background, so it cannot be fitted");
        background_.fixed = 0;
    }
    for (std::size_t i = 0; i < data.error.size(); ++i) {
        weights_[i] = 1 / data.error[i];
        weighted_data_[i] *= weights_[i];
    }
    if (!std::isfinite(signal())) throw InputError("the data over their errors are not finite, or too large to square");
    values_["scale"] = 1.0;
    values_["background"] = 0.0;
}

Objective::LinearTerm Objective::linear_term(const Model& model, std::string_view name) const {
    const auto variable = std::ranges::find(variables_, name, &Variable::name);
    if (variable != variables_.end()) return {.index = static_cast<std::size_t>(variable - variables_.begin())};
    return {.fixed = number_or_default(model.parameter(name), values_)};
}

std::vector<Trial> Objective::evaluate(std::vector<Vector> points) {
    std::vector<Parameters> sets(points.size(), values_);
    for (std::size_t k = 0; k < sets.size(); ++k) {
        for (std::size_t j = 0; j < variables_.size(); ++j) {
            if (variables_[j].role == Role::Shape) sets[k][variables_[j].name] = points[k][j];
        }
    }
    auto results = evaluator_.evaluate_many(sets);
    evaluations_ += sets.size();

    std::vector<Trial> trials;
    for (std::size_t k = 0; k < sets.size(); ++k) {
        auto& [shape, warnings, error] = results[k];
        Trial trial{std::move(points[k]), std::move(shape), std::move(error), std::move(warnings)};
        if (trial.valid() && !std::isfinite(chi2(trial))) trial.error = "chi-squared is too large to represent";
        trials.push_back(std::move(trial));
    }
    return trials;
}

// One or two points a short step from `x` along a variable, within its bounds.
std::vector<Vector> Objective::neighbours(const Vector& x, std::size_t index, bool both_sides) const {
    const Variable& variable = variables_[index];
    const double size =
        variable.is_angle ? variable.magnitude / 3 : std::max(std::abs(x[index]), variable.magnitude / 10);
    const double step = std::min(relative_step_ * size, (variable.high - variable.low) / 4);
    std::vector<Vector> points;
    for (const double value : {x[index] + step, x[index] - step}) {
        if (value < variable.low || value > variable.high || (!both_sides && !points.empty())) continue;
        points.push_back(x);
        points.back()[index] = value;
    }
    return points;
}

// The derivative of the residuals along a variable, from the outermost valid trials on that line. The first trial is
// the centre. Empty if there is no other.
Vector Objective::slope(std::span<const Trial> trials, std::size_t index) const {
    const Trial* below = trials.data();
    const Trial* above = trials.data();
    for (const Trial& trial : trials) {
        if (trial.valid() && trial.x[index] < below->x[index]) below = &trial;
        if (trial.valid() && trial.x[index] > above->x[index]) above = &trial;
    }
    if (below == above) return {};
    const double factor = scale_.at(above->x) / (above->x[index] - below->x[index]);
    Vector column(size());
    for (std::size_t i = 0; i < size(); ++i) column[i] = factor * weights_[i] * (above->shape[i] - below->shape[i]);
    return column;
}

Linearisation Objective::linearise(const Vector& x) {
    std::vector<Vector> points{x};
    for (std::size_t j = 0; j < variables_.size(); ++j) {
        if (variables_[j].role == Role::Shape)
            std::ranges::move(neighbours(x, j, central_), std::back_inserter(points));
    }
    const auto trials = evaluate(std::move(points));
    Linearisation result{trials.front()};
    if (!result.trial.valid()) return result;
    result.residuals = residuals(result.trial);
    result.chi2 = dot(result.residuals, result.residuals);

    for (std::size_t j = 0; j < variables_.size(); ++j) {
        Vector column = j == scale_.index        ? weighted_shape(result.trial)
                        : j == background_.index ? weights_
                                                 : slope(trials, j);
        if (column.empty() && !central_) {
            // The step left the model's valid region, so try the other way.
            const auto retry = evaluate({x, neighbours(x, j, true).back()});
            if (retry.front().valid()) column = slope(retry, j);
        }
        column.resize(size());
        result.columns.push_back(std::move(column));
    }
    return result;
}

void Objective::fit_linear_terms(Trial& trial) const {
    const Vector shape = weighted_shape(trial);
    const double shape_shape = dot(shape, shape);
    const double shape_flat = dot(shape, weights_);
    const double flat_flat = dot(weights_, weights_);
    const double shape_data = dot(shape, weighted_data_);
    const double flat_data = dot(weights_, weighted_data_);

    Vector x = trial.x;
    if (background_.index) {
        const double scale = scale_.index ? (shape_data * flat_flat - flat_data * shape_flat) /
                                                (shape_shape * flat_flat - shape_flat * shape_flat)
                                          : scale_.fixed;
        const Variable& bounds = variables_[*background_.index];
        const double background = (flat_data - scale * shape_flat) / flat_flat;
        if (std::isfinite(background)) x[*background_.index] = std::clamp(background, bounds.low, bounds.high);
    }
    if (scale_.index) {
        const Variable& bounds = variables_[*scale_.index];
        const double scale = (shape_data - background_.at(x) * shape_flat) / shape_shape;
        // With no scale the shape would not matter, and the search could not move.
        if (!std::isfinite(scale) || scale <= 0) return;
        x[*scale_.index] = std::clamp(scale, bounds.low, bounds.high);
    }
    const double before = chi2(trial);
    std::swap(trial.x, x);
    if (!(chi2(trial) < before)) std::swap(trial.x, x);
}

Vector Objective::weighted_shape(const Trial& trial) const {
    Vector values = trial.shape;
    for (std::size_t i = 0; i < size(); ++i) values[i] *= weights_[i];
    return values;
}

Vector Objective::intensity(const Trial& trial) const {
    const double scale = scale_.at(trial.x);
    const double background = background_.at(trial.x);
    Vector values = trial.shape;
    for (double& value : values) value = scale * value + background;
    return values;
}

Vector Objective::residuals(const Trial& trial) const {
    Vector values = intensity(trial);
    for (std::size_t i = 0; i < size(); ++i) values[i] = weights_[i] * values[i] - weighted_data_[i];
    return values;
}

double Objective::chi2(const Trial& trial) const {
    const Vector values = residuals(trial);
    return dot(values, values);
}

}  // namespace clprog::sas::fitting
