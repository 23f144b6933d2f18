#include "problem/objective.hpp"

#include <clprog/sas/error.hpp>

namespace clprog::sas::fitting {
namespace {

// Bounds the memory that the curves of one call take, at 8 bytes a value.
constexpr std::size_t values_per_call = std::size_t{1} << 23;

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

Objective::Objective(const ResolvedProblem& problem, const EvaluatorOptions& options) : problem_(problem) {
    for (std::size_t k = 0; k < problem.data.size(); ++k) {
        Comparison& comparison = comparisons_.emplace_back(problem, k, options);
        signal_ += comparison.signal();
        for (const std::string& notice : comparison.evaluator().notices()) {
            if (std::ranges::count(notices_, notice) == 0) notices_.push_back(notice);
        }
    }
    rounding_ = rounding_error(comparisons_.front().evaluator().precision());
    // The evaluator converges its sums to about a hundredth of the tolerance, and a cutoff drops whole points.
    noise_ = std::max({rounding_, options.tolerance / 100, options.cutoff});
    // Forward differences cost half as much, but their step must be too short for any more noise than this.
    central_ = noise_ > 1e-7;
    relative_step_ = central_ ? std::cbrt(noise_) / 4 : std::sqrt(noise_);
}

std::vector<Trial> Objective::screen(std::vector<Vector> points, LinearVariables which) {
    return assess(std::move(points), {}, which);
}

std::vector<Trial> Objective::linearise(std::vector<Vector> points, Care care) {
    const Differences differences{relative_step_, central_ || care == Care::Final, care != Care::Many};
    return assess(std::move(points), differences, LinearVariables::All);
}

void Objective::collect() {
    for (Comparison& comparison : comparisons_) evaluations_ += comparison.collect();
}

std::vector<Trial> Objective::assess(std::vector<Vector> points, Differences differences, LinearVariables which) {
    const bool with_derivatives = differences.relative_step > 0;
    std::size_t values_per_point = 0;
    for (const ResolvedData& data : problem_.data) {
        values_per_point += data.data.size() * (1 + (with_derivatives ? 2 * data.shape_variables.size() : 0));
    }
    const std::size_t points_per_call = values_per_call / std::max<std::size_t>(values_per_point, 1) + 1;

    std::vector<Trial> trials;
    Indices on_edge;
    while (trials.size() < points.size()) {
        const auto part =
            std::span(points).subspan(trials.size(), std::min(points_per_call, points.size() - trials.size()));
        for (Comparison& comparison : comparisons_) comparison.submit(part, differences);
        collect();
        for (std::size_t i = 0; i < part.size(); ++i) {
            trials.push_back(read_trial(i, std::move(part[i]), with_derivatives, which));
            const auto lacks_neighbour = [&](const Comparison& one) { return one.neighbour_refused(i); };
            if (trials.back().valid() && !differences.central && std::ranges::any_of(comparisons_, lacks_neighbour)) {
                on_edge.push_back(trials.size() - 1);
            }
        }
    }
    // A step out of the region that the model accepts is taken again, to both sides.
    differences.central = true;
    for (const std::size_t i : on_edge) trials[i] = std::move(assess({trials[i].x}, differences, which).front());
    return trials;
}

Trial Objective::read_trial(std::size_t point, Vector x, bool with_derivatives, LinearVariables which) const {
    Trial trial{std::move(x)};
    // A search that recombines data sets has a use for those that were not refused.
    std::vector<Overlaps> overlaps;
    overlaps.reserve(comparisons_.size());
    for (const Comparison& comparison : comparisons_) {
        overlaps.push_back(comparison.refused(point) ? Overlaps{.flat_flat = 1} : comparison.overlaps(point));
    }
    solve_linear_variables(problem_, overlaps, which, trial.x);

    if (with_derivatives) trial.quadratic.gradient.resize(trial.x.size());
    for (const Comparison& comparison : comparisons_) {
        const Vector residuals = comparison.residuals(point, trial.x);
        const double chi2 = dot(residuals, residuals);
        trial.chi2_by_data.push_back(std::isnan(chi2) ? infinity : chi2);
        if (with_derivatives) comparison.add_derivatives(point, trial.x, residuals, trial.quadratic);
    }
    trial.cost = trial.chi2 = std::reduce(trial.chi2_by_data.begin(), trial.chi2_by_data.end());
    for (std::size_t j = 0; j < trial.x.size(); ++j) {
        const Variable& variable = problem_.variables[j];
        trial.cost += variable.penalty(trial.x[j]);
        if (!with_derivatives || variable.whole()) continue;
        trial.quadratic.gradient[j] += variable.stiffness() * (trial.x[j] - variable.prior.mean);
        trial.quadratic.curvature.push_back({j, j, variable.stiffness()});
    }
    const auto is_finite = [](const Quadratic::Entry& entry) { return std::isfinite(entry.value); };
    if (std::isnan(trial.cost) || !std::ranges::all_of(trial.quadratic.curvature, is_finite)) trial.cost = infinity;
    return trial;
}

Vector Objective::chi2(std::span<const Vector> points) {
    for (Comparison& comparison : comparisons_) comparison.submit_chi2(points);
    collect();
    Vector sums(points.size());
    for (const Comparison& comparison : comparisons_) {
        for (std::size_t i = 0; i < sums.size(); ++i) sums[i] += comparison.submitted_chi2(i);
    }
    return sums;
}

std::vector<Vector> Objective::intensities(std::size_t data_set, std::vector<Vector> points) {
    Comparison& comparison = comparisons_[data_set];
    comparison.submit(points, {});
    evaluations_ += comparison.collect();
    for (std::size_t i = 0; i < points.size(); ++i) points[i] = comparison.intensity(i, points[i]);
    return points;
}

Result Objective::evaluate(std::size_t data_set, const Vector& x) {
    ++evaluations_;
    try {
        return comparisons_[data_set].evaluator()(problem_.values(data_set, x));
    } catch (const InputError& error) {
        throw InputError(problem_.about(data_set, error.what()));
    }
}

}  // namespace clprog::sas::fitting
