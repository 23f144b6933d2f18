#include "problem/objective.hpp"

#include <clprog/sas/error.hpp>

namespace clprog::sas::fitting {
namespace {

// Bounds the memory that the curves of one call take, at 8 bytes a value.
constexpr std::size_t values_per_call = std::size_t{1} << 23;

// The relative rounding error of a curve. A curve is a long sum, so this is a multiple of the machine epsilon.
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

Objective::Objective(const ResolvedProblem& problem, const EvaluatorOptions& options)
    : problem_(problem), notices_(problem.notices) {
    for (std::size_t k = 0; k < problem.data.size(); ++k) {
        ResidualBlock& block = blocks_.emplace_back(problem, k, options);
        chi2_of_zero_ += block.chi2_of_zero();
        for (const std::string& notice : block.evaluator().notices()) {
            if (std::ranges::count(notices_, notice) == 0) notices_.push_back(notice);
        }
    }
    rounding_ = rounding_error(blocks_.front().evaluator().precision());
    // The evaluator converges its sums to about a hundredth of the tolerance, and a cutoff drops whole terms.
    noise_ = std::max({rounding_, options.tolerance / 100, options.cutoff});
    // Forward differences cost half as much, but above this noise they are too inexact. The steps balance truncation
    // against noise (Nocedal and Wright, Numerical Optimization, 2nd ed., 2006, section 8.1).
    central_ = noise_ > 1e-7;
    relative_step_ = central_ ? std::cbrt(noise_) / 4 : std::sqrt(noise_);
}

std::vector<TrialFit> Objective::screen(std::vector<Vector> positions, LinearVariables which) {
    return assess(std::move(positions), {}, which);
}

std::vector<TrialFit> Objective::linearise(std::vector<Vector> positions, JacobianMode mode) {
    const Differences differences{relative_step_, central_ || mode == JacobianMode::Central,
                                  mode != JacobianMode::Independent};
    return assess(std::move(positions), differences, LinearVariables::All);
}

void Objective::collect() {
    for (ResidualBlock& block : blocks_) evaluations_ += block.collect();
}

std::vector<TrialFit> Objective::assess(std::vector<Vector> positions, Differences differences, LinearVariables which) {
    const bool with_derivatives = differences.relative_step > 0;
    std::size_t values_per_position = 0;
    for (const ResolvedData& data : problem_.data) {
        values_per_position += data.data.size() * (1 + (with_derivatives ? 2 * data.nonlinear_variables.size() : 0));
    }
    const std::size_t positions_per_call = values_per_call / std::max<std::size_t>(values_per_position, 1) + 1;

    std::vector<TrialFit> trials;
    Indices on_edge;
    while (trials.size() < positions.size()) {
        const auto part =
            std::span(positions).subspan(trials.size(), std::min(positions_per_call, positions.size() - trials.size()));
        for (ResidualBlock& block : blocks_) block.submit(part, differences);
        collect();
        for (std::size_t i = 0; i < part.size(); ++i) {
            trials.push_back(read_trial(i, std::move(part[i]), with_derivatives, which));
            const auto lacks_difference = [&](const ResidualBlock& one) { return one.difference_refused(i); };
            if (trials.back().valid() && !differences.central && std::ranges::any_of(blocks_, lacks_difference)) {
                on_edge.push_back(trials.size() - 1);
            }
        }
    }
    // Where the model refused a forward difference, central differences give the backward one.
    differences.central = true;
    for (const std::size_t i : on_edge) trials[i] = std::move(assess({trials[i].x}, differences, which).front());
    return trials;
}

TrialFit Objective::read_trial(std::size_t position, Vector x, bool with_derivatives, LinearVariables which) const {
    TrialFit trial{std::move(x)};
    // If one data set is refused, the others still get their χ², which `starts_by_data_set` uses.
    std::vector<InnerProducts> inner_products;
    inner_products.reserve(blocks_.size());
    for (const ResidualBlock& block : blocks_) {
        inner_products.push_back(block.refused(position) ? InnerProducts{.flat_flat = 1}
                                                         : block.inner_products(position));
    }
    solve_linear_variables(problem_, inner_products, which, trial.x);

    if (with_derivatives) trial.quadratic.gradient.resize(trial.x.size());
    for (const ResidualBlock& block : blocks_) {
        const Vector residuals = block.residuals(position, trial.x);
        const double chi2 = dot(residuals, residuals);
        trial.chi2_by_data.push_back(std::isnan(chi2) ? infinity : chi2);
        trial.inaccurate = trial.inaccurate || block.inaccurate(position);
        if (with_derivatives) block.add_derivatives(position, trial.x, residuals, trial.quadratic);
    }
    trial.cost = trial.chi2 = std::reduce(trial.chi2_by_data.begin(), trial.chi2_by_data.end());
    for (std::size_t j = 0; j < trial.x.size(); ++j) {
        const Variable& variable = problem_.variables[j];
        trial.cost += variable.penalty(trial.x[j]);
        if (!with_derivatives || variable.is_integer()) continue;
        trial.quadratic.gradient[j] += variable.prior_precision() * (trial.x[j] - variable.prior.mean);
        trial.quadratic.curvature.push_back({j, j, variable.prior_precision()});
    }
    const auto is_finite = [](const QuadraticModel::Entry& entry) { return std::isfinite(entry.value); };
    if (std::isnan(trial.cost) || !std::ranges::all_of(trial.quadratic.curvature, is_finite)) trial.cost = infinity;
    return trial;
}

std::vector<Chi2> Objective::chi2(std::span<const Vector> positions) {
    for (ResidualBlock& block : blocks_) block.submit_chi2(positions);
    collect();
    std::vector<Chi2> sums(positions.size());
    for (const ResidualBlock& block : blocks_) {
        for (std::size_t i = 0; i < sums.size(); ++i) {
            sums[i].value += std::isnan(block.chi2(i)) ? infinity : block.chi2(i);
            sums[i].inaccurate = sums[i].inaccurate || block.inaccurate(i);
        }
    }
    return sums;
}

std::vector<Vector> Objective::intensities(std::size_t data_set, std::vector<Vector> positions) {
    ResidualBlock& block = blocks_[data_set];
    block.submit(positions, {});
    evaluations_ += block.collect();
    for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = block.intensity(i, positions[i]);
    return positions;
}

Result Objective::evaluate(std::size_t data_set, const Vector& x) {
    ++evaluations_;
    try {
        return blocks_[data_set].evaluator()(problem_.values(data_set, x));
    } catch (const InputError& error) {
        throw InputError(problem_.about_data_set(data_set, error.what()));
    }
}

}  // namespace clprog::sas::fitting
