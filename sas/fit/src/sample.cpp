#include <fmt/format.h>
#include <fmt/ranges.h>

#include <clprog/sas/error.hpp>
#include <clprog/sas/sample.hpp>
#include <numbers>
#include <utility>

#include "diagnostics/curves.hpp"
#include "diagnostics/fit_warnings.hpp"
#include "diagnostics/mixing.hpp"
#include "problem/limits.hpp"
#include "solvers/covariance.hpp"
#include "solvers/mcmc_sampler.hpp"
#include "solvers/search.hpp"
#include "solvers/statistics.hpp"
#include "solvers/valleys.hpp"

namespace clprog::sas {
namespace {

using namespace fitting;

// The sampling has converged once all of these hold. The first amounts to three independent samples from each walker.
constexpr double min_effective_samples = 3000;
constexpr double max_r_hat = 1.004;
constexpr double max_evidence_error = 0.1;
constexpr double max_drift = 0.07;  // of a mean or an sd from one round to the next, in sd

// A normal prior with an open range is cut at this many standard deviations, or beyond the best fit if that is further.
constexpr double normal_prior_sigmas = 10;

void report(const SampleOptions& options, const std::string& status) {
    if (options.progress && !options.progress(status)) throw Interrupted("the sampling was stopped");
}

// A start would only narrow the search for modes.
Problem without_starts(Problem problem) {
    const auto clear = [](std::vector<Setting>& settings) {
        for (Setting& setting : settings) {
            if (auto* free = std::get_if<Free>(&setting.value)) free->start.reset();
        }
    };
    clear(problem.values);
    for (ProblemData& data : problem.data) clear(data.values);
    return problem;
}

void check_can_sample(const ResolvedProblem& problem) {
    if (!problem.weighted) throw InputError("the data have no errors, and a posterior needs them");
    if (problem.variables.size() > limits::sampled_parameters) {
        throw InputError(fmt::format("a posterior may have at most {} free parameters, and this has {}",
                                     limits::sampled_parameters, problem.variables.size()));
    }
    for (const Variable& variable : problem.variables) {
        if (variable.prior.kind == PriorKind::Log && !(variable.range.low > 0)) {
            throw InputError(fmt::format("{} has a log prior, so it needs a range above 0", variable.name));
        }
    }
}

// A prior needs a finite range, so an open end is closed well beyond the best fit.
Range closed_range(const Variable& variable, double best, double error) {
    double margin = 20 * (std::isfinite(error) ? error : 0);
    if (variable.linear) margin = std::max({margin, 9 * std::abs(best), variable.scale_at(best)});
    Range range{best - margin, best + margin};
    if (const auto& [kind, mean, sd] = variable.prior; kind == PriorKind::Normal) {
        return intersection(variable.range,
                            hull(range, {mean - normal_prior_sigmas * sd, mean + normal_prior_sigmas * sd}));
    }
    if (!variable.linear) range = hull(range, variable.search);
    if (variable.role == Role::Scale && best > 0) range.low = 0;
    range = intersection(range, variable.bounds);
    if (variable.is_integer()) range = {std::ceil(range.low), std::floor(range.high)};
    return {std::isinf(variable.range.low) ? range.low : variable.range.low,
            std::isinf(variable.range.high) ? range.high : variable.range.high};
}

std::vector<LogitTransform> finite_priors(const Objective& objective, const TrialFit& best, Posterior& result) {
    const Covariance covariance(best.quadratic, objective.derivative_noise());
    std::vector<LogitTransform> transforms;
    std::vector<std::string> closed;
    for (std::size_t j = 0; j < best.x.size(); ++j) {
        const Variable& variable = objective.problem().variables[j];
        const Range range = result.ranges.emplace_back(closed_range(variable, best.x[j], covariance.standard_error(j)));
        if (!std::isfinite(transforms.emplace_back(variable, range).map(0).log_prior)) {
            throw InputError(fmt::format("the prior of {} has no weight within its range", variable.name));
        }
        if (range == variable.range || variable.prior.kind == PriorKind::Normal) continue;
        closed.push_back(fmt::format("{} from {:.3g} to {:.3g}", variable.name, range.low, range.high));
    }
    if (!closed.empty()) {
        result.warnings.push_back(fmt::format(
            "a prior needs a range, so these were taken from the data, and the evidence depends on them: {}",
            fmt::join(closed, ", ")));
    }
    return transforms;
}

Marginal marginal_of(const std::string& name, Vector samples, SampleLayout layout) {
    Vector sorted = samples;
    std::erase_if(sorted, [](double value) { return !std::isfinite(value); });
    Marginal marginal{.name = name};
    if (sorted.size() == samples.size()) {
        const Mixing mixed = mixing(samples, layout);
        marginal.r_hat = mixed.r_hat;
        marginal.effective_samples = mixed.effective_samples;
    }
    if (sorted.empty()) sorted = {std::numeric_limits<double>::quiet_NaN()};
    std::ranges::sort(sorted);
    const auto [mean, variance] = moments(sorted);
    marginal.mean = mean;
    marginal.sd = std::sqrt(variance);
    std::ranges::transform(Marginal::levels, marginal.quantiles.begin(), [&](double p) { return quantile(sorted, p); });
    marginal.samples = std::move(samples);
    return marginal;
}

template <class Quantity>
Marginal marginal_of(const std::string& name, const McmcRound& round, Quantity quantity) {
    Vector samples(round.samples.size());
    std::ranges::transform(round.samples, samples.begin(), quantity);
    return marginal_of(name, std::move(samples), round.layout);
}

// The logarithm of the likelihood's constant factor.
double log_normalisation(const ResolvedProblem& problem) {
    double sum = 0;
    for (const ResolvedData& data : problem.data) {
        for (const double error : data.data.error) sum -= std::log(std::sqrt(2 * std::numbers::pi) * error);
    }
    return sum;
}

// Puts the round's marginals and evidence into the result. Returns the first test of convergence that fails, if any.
std::string summarise(const ResolvedProblem& problem, const McmcRound& round, Posterior& result) {
    result.parameters.clear();
    for (std::size_t j = 0; j < problem.variables.size(); ++j) {
        result.parameters.push_back(
            marginal_of(problem.variables[j].name, round, [j](const Vector& x) { return x[j]; }));
    }
    const auto [mean, variance] = moments(round.log_integrals);
    result.log_evidence = mean + log_normalisation(problem);
    result.log_evidence_error = std::sqrt(variance / static_cast<double>(round.log_integrals.size()));

    const Marginal& furthest = *std::ranges::max_element(result.parameters, {}, &Marginal::r_hat);
    if (furthest.r_hat > max_r_hat) return fmt::format("R-hat of {} is {:.4f}", furthest.name, furthest.r_hat);
    const Marginal& slowest = *std::ranges::min_element(result.parameters, {}, &Marginal::effective_samples);
    if (slowest.effective_samples < min_effective_samples) {
        return fmt::format("{} has only {:.0f} effective samples", slowest.name, slowest.effective_samples);
    }
    if (result.log_evidence_error <= max_evidence_error) return {};
    return fmt::format("the log evidence is uncertain by {:.2g}", result.log_evidence_error);
}

// Populations that are all still spreading along a valley agree with one another, so R-hat misses that. They do not
// agree with the round before.
std::string drift(const ResolvedProblem& problem, const McmcRound& earlier, const Posterior& result) {
    Vector values(earlier.samples.size());
    for (std::size_t j = 0; j < result.parameters.size(); ++j) {
        std::ranges::transform(earlier.samples, values.begin(), [j](const Vector& x) { return x[j]; });
        const auto [mean, variance] = moments(values);
        const Marginal& now = result.parameters[j];
        const double change = std::max(std::abs(mean - now.mean), std::abs(std::sqrt(variance) - now.sd));
        if (!problem.variables[j].is_integer() && change > max_drift * now.sd) return now.name + " still drifts";
    }
    return {};
}

void add_derived(const ResolvedProblem& problem, const McmcRound& round, Posterior& result) {
    for (const NamedQuantity& derived : problem.derived) {
        const auto value = [&](const Vector& x) { return problem.quantities.value(derived.quantity, x); };
        const Vector& samples = result.derived.emplace_back(marginal_of(derived.name, round, value)).samples;
        if (const auto lost = std::ranges::count_if(samples, [](double v) { return !std::isfinite(v); }); lost > 0) {
            result.warnings.push_back(fmt::format("{} is not finite in {} of {} samples, which its summary leaves out",
                                                  derived.name, lost, samples.size()));
        }
    }
}

std::string inaccuracy_warning(const McmcRound& round) {
    const double percent =
        100 * static_cast<double>(round.inaccurate_samples) / static_cast<double>(round.samples.size());
    return fmt::format(
        "the posterior did not converge: the model misses its tolerance at {} of {} samples ({:.3g}%), so their "
        "likelihoods may be wrong; narrow the ranges",
        round.inaccurate_samples, round.samples.size(), percent);
}

SearchResult find_modes(Objective& objective, const SampleOptions& options) {
    return search(objective, {.evaluator = options.evaluator, .progress = [&](std::size_t, double chi2_reduced) {
                                  report(options, fmt::format("searching: reduced chi-squared {:.5g}", chi2_reduced));
                                  return true;
                              }});
}

}  // namespace

Posterior sample(const Problem& problem, const SampleOptions& options) {
    const ResolvedProblem resolved = resolve(without_starts(problem));
    check_can_sample(resolved);
    Objective objective(resolved, options.evaluator);
    Posterior result{.warnings = resolved.warnings, .notices = objective.notices()};

    const SearchResult found = find_modes(objective, options);
    const TrialFit& best = found.minima.front().current;
    const Curves best_curves = curves_at(objective, best.x);
    std::ranges::copy(best_curves.warnings, std::back_inserter(result.warnings));
    if (auto warning = poor_fit_warning(resolved, best_curves.by_data_set)) result.warnings.push_back(*warning);
    std::vector<LogitTransform> transforms = finite_priors(objective, best, result);
    std::vector<TrialFit> minima = follow_valleys(objective, found.minima, result.ranges,
                                                  [&](const Descent&) { report(options, "following the valleys"); });
    for (const Descent& minimum : found.minima) minima.push_back(minimum.current);

    std::string failure = "first round";
    McmcSampler sampler(objective, std::move(transforms), std::move(minima), options.seed, [&](double beta) {
        report(options, beta < 1 ? fmt::format("tempering: power {:.2g}", beta) : "sampling: " + failure);
    });
    sampler.temper();
    // The first round is burn-in. It also gives a longer history, to which the proposals are fitted.
    McmcRound round = sampler.run_round(McmcSampler::snapshots);
    for (std::size_t steps = 2 * McmcSampler::snapshots; !failure.empty(); steps *= 2) {
        const McmcRound earlier = std::exchange(round, sampler.run_round(steps));
        failure = summarise(resolved, round, result);
        if (failure.empty()) failure = drift(resolved, earlier, result);
        if (2 * steps > options.max_steps) break;
    }
    result.converged = failure.empty() && round.inaccurate_samples == 0;
    if (round.inaccurate_samples > 0) result.warnings.push_back(inaccuracy_warning(round));
    if (!failure.empty()) {
        result.warnings.push_back(fmt::format(
            "the populations do not agree ({}), so the posterior may be off; narrow the ranges, or fix a parameter "
            "that others make up for",
            failure));
    }
    add_derived(resolved, round, result);
    for (std::size_t k = 0; k < resolved.data.size(); ++k) result.bands.push_back(band_of(objective, k, round.samples));
    result.evaluations = objective.evaluations() + found.evaluations;
    return result;
}

}  // namespace clprog::sas
