#include "problem/comparison.hpp"

#include <clprog/sas/error.hpp>

namespace clprog::sas::fitting {
namespace {

Evaluator make_evaluator(const ResolvedProblem& problem, std::size_t index, const EvaluatorOptions& options) {
    const ResolvedData& data = problem.data[index];
    try {
        return {data.model, data.data.points, options};
    } catch (const InputError& error) {
        throw InputError(data.place + problem.about(index, error.what()));
    }
}

}  // namespace

Comparison::Comparison(const ResolvedProblem& problem, std::size_t index, const EvaluatorOptions& options)
    : problem_(problem),
      data_(problem.data[index]),
      evaluator_(make_evaluator(problem, index, options)),
      stepped_(data_.shape_variables),
      weights_(data_.data.size(), 1.0),
      weighted_data_(data_.data.intensity) {
    std::erase_if(stepped_, [&](std::size_t j) { return problem.variables[j].whole(); });
    for (std::size_t i = 0; i < data_.data.error.size(); ++i) {
        weights_[i] = 1 / data_.data.error[i];
        weighted_data_[i] *= weights_[i];
    }
    if (!std::isfinite(signal())) {
        throw InputError(data_.place + problem.about(index, "the data over their errors are too large to square"));
    }
}

Batch Comparison::bind(BatchOptions options, bool with_linear_terms) {
    std::vector<std::string> names;
    names.reserve(data_.inputs.size() + 2);
    for (const NamedQuantity& input : data_.inputs) names.push_back(input.name);
    Parameters fixed = data_.fixed;
    if (with_linear_terms) {
        if (data_.scale_is_linear) names.emplace_back("scale");
        names.emplace_back("background");
    } else {
        fixed.insert({{"scale", 1.0}, {"background", 0.0}});
    }
    return evaluator_.bind(fixed, names, options);
}

void Comparison::add_row(const Vector& x, double moved) {
    for (const NamedQuantity& input : data_.inputs) inputs_.push_back(problem_.quantities.value(input.quantity, x));
    moved_.push_back(moved);
}

void Comparison::submit(std::span<Vector> points, Differences differences) {
    sides_ = differences.relative_step == 0 ? 0 : differences.central ? 2 : 1;
    rows_ = 1 + sides_ * stepped_.size();
    inputs_.clear();
    moved_.clear();
    for (Vector& x : points) {
        add_row(x, 0);
        for (const std::size_t j : stepped_) {
            const Variable& variable = problem_.variables[j];
            const double centre = x[j];
            double step = std::min(differences.relative_step * variable.unit(centre), width(variable.bounds) / 4);
            if (centre + step > variable.bounds.high) step = -step;
            for (std::size_t side = 0; side < sides_; ++side) {
                x[j] = clamp(side == 0 ? centre + step : centre - step, variable.bounds);
                add_row(x, x[j]);
            }
            x[j] = centre;
        }
    }
    status_.resize(moved_.size());
    results_.resize(moved_.size() * weights_.size());
    std::optional<Batch>& batch = differences.shared_sampling ? shared_ : independent_;
    if (!batch) batch = bind({.independent = !differences.shared_sampling}, false);
    submitted_ = &*batch;
    batch->submit(inputs_, results_, status_);
}

void Comparison::submit_chi2(std::span<const Vector> points) {
    if (!chi2_) {
        chi2_ = bind({.independent = true}, true);
        chi2_->set_data(data_.data.intensity, data_.data.error);
    }
    inputs_.clear();
    moved_.clear();
    for (const Vector& x : points) {
        add_row(x, 0);
        if (data_.scale_is_linear) inputs_.push_back(problem_.quantities.value(data_.scale, x));
        inputs_.push_back(problem_.quantities.value(data_.background, x));
    }
    status_.resize(points.size());
    results_.resize(points.size());
    submitted_ = &*chi2_;
    chi2_->submit_chi2(inputs_, results_, status_);
}

std::size_t Comparison::collect() {
    submitted_->collect();
    return status_.size();
}

std::span<const double> Comparison::shape(std::size_t row) const {
    return std::span(results_).subspan(row * weights_.size(), weights_.size());
}

bool Comparison::neighbour_refused(std::size_t point) const {
    return std::ranges::count(std::span(status_).subspan(point * rows_ + 1, rows_ - 1), Status::Refused) > 0;
}

Overlaps Comparison::overlaps(std::size_t point) const {
    Overlaps sums;
    const auto values = shape(point * rows_);
    for (std::size_t i = 0; i < values.size(); ++i) {
        const double weighted = weights_[i] * values[i];
        sums.shape_shape += weighted * weighted;
        sums.shape_flat += weighted * weights_[i];
        sums.shape_data += weighted * weighted_data_[i];
        sums.flat_flat += weights_[i] * weights_[i];
        sums.flat_data += weights_[i] * weighted_data_[i];
    }
    return sums;
}

Vector Comparison::intensity(std::size_t point, const Vector& x) const {
    const double scale = problem_.quantities.value(data_.scale, x);
    const double background = problem_.quantities.value(data_.background, x);
    Vector values(weights_.size());
    std::ranges::transform(shape(point * rows_), values.begin(), [&](double v) { return scale * v + background; });
    return values;
}

Vector Comparison::residuals(std::size_t point, const Vector& x) const {
    Vector values = intensity(point, x);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = weights_[i] * values[i] - weighted_data_[i];
    return values;
}

// From the outermost rows on the variable's line that were not refused. It adds nothing if only the centre is left.
void Comparison::add_shape_slope(std::size_t point, std::size_t place, double centre, double scale,
                                 Vector& column) const {
    std::pair below{centre, point * rows_};
    std::pair above = below;
    for (std::size_t side = 0; side < sides_; ++side) {
        const std::size_t row = point * rows_ + 1 + place * sides_ + side;
        if (status_[row] == Status::Refused) continue;
        below = std::min(below, {moved_[row], row});
        above = std::max(above, {moved_[row], row});
    }
    if (above.first == below.first) return;
    const double factor = scale / (above.first - below.first);
    const auto high = shape(above.second);
    const auto low = shape(below.second);
    for (std::size_t i = 0; i < column.size(); ++i) column[i] += factor * (high[i] - low[i]);
}

void Comparison::add_derivatives(std::size_t point, Vector& x, const Vector& residuals, Quadratic& quadratic) const {
    const Quantities& quantities = problem_.quantities;
    const double scale = quantities.value(data_.scale, x);
    std::vector<Vector> columns;
    std::size_t place = 0;
    for (const std::size_t j : data_.variables) {
        Vector& column = columns.emplace_back(weights_.size());
        if (problem_.variables[j].whole()) continue;
        const double step = 1e-6 * problem_.variables[j].unit(x[j]);
        const double d_scale = quantities.slope(data_.scale, x, j, step);
        const double d_background = quantities.slope(data_.background, x, j, step);
        std::ranges::transform(shape(point * rows_), column.begin(),
                               [&](double value) { return d_scale * value + d_background; });
        if (place < stepped_.size() && stepped_[place] == j) add_shape_slope(point, place++, x[j], scale, column);
        std::ranges::transform(column, weights_, column.begin(), std::multiplies());

        quadratic.gradient[j] += dot(column, residuals);
        for (std::size_t other = 0; other < columns.size(); ++other) {
            quadratic.curvature.push_back({j, data_.variables[other], dot(column, columns[other])});
        }
    }
}

}  // namespace clprog::sas::fitting
