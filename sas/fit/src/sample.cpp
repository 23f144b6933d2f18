#include <fmt/format.h>
#include <fmt/ranges.h>

#include <clprog/sas/error.hpp>
#include <clprog/sas/sample.hpp>
#include <numbers>
#include <utility>

#include "diagnostics/curves.hpp"
#include "diagnostics/doubts.hpp"
#include "problem/limits.hpp"
#include "solvers/normal_equations.hpp"
#include "solvers/ridges.hpp"
#include "solvers/sampler.hpp"
#include "solvers/search.hpp"

namespace clprog::sas {
namespace {

using namespace fitting;

// The populations agree once all of these hold. The first is three independent samples from each walker.
constexpr double least_effective_samples = 3000;
constexpr double most_r_hat = 1.004;
constexpr double most_evidence_error = 0.1;
constexpr double most_drift = 0.07;  // of a mean or an sd from one round to the next, in sd

// A normal prior holds nothing further out than this many standard deviations, unless the data insist.
constexpr double normal_reach = 10;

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

// Closes the open ends of a range well beyond the best fit.
Range closed_range(const Variable& variable, double best, double error) {
    double reach = 20 * (std::isfinite(error) ? error : 0);
    if (variable.linear) reach = std::max({reach, 9 * std::abs(best), variable.unit(best)});
    Range range{best - reach, best + reach};
    if (const auto& [kind, mean, sd] = variable.prior; kind == PriorKind::Normal) {
        return overlap(variable.range, hull(range, {mean - normal_reach * sd, mean + normal_reach * sd}));
    }
    if (!variable.linear) range = hull(range, variable.search);
    if (variable.nature == Nature::Scale && best > 0) range.low = 0;
    range = overlap(range, variable.bounds);
    if (variable.whole()) range = {std::ceil(range.low), std::floor(range.high)};
    return {std::isinf(variable.range.low) ? range.low : variable.range.low,
            std::isinf(variable.range.high) ? range.high : variable.range.high};
}

std::vector<Coordinate> settle_priors(const Objective& objective, const Trial& best, Posterior& result) {
    const Covariance covariance = NormalEquations(best.quadratic).covariance(objective.derivative_noise());
    std::vector<Coordinate> coordinates;
    std::vector<std::string> closed;
    for (std::size_t j = 0; j < best.x.size(); ++j) {
        const Variable& variable = objective.problem().variables[j];
        const Range range = result.ranges.emplace_back(closed_range(variable, best.x[j], covariance.standard_error(j)));
        if (!std::isfinite(coordinates.emplace_back(variable, range).map(0).log_prior)) {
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
    return coordinates;
}

Marginal marginal_of(const std::string& name, Vector samples, SampleLayout layout) {
    Vector sorted = samples;
    std::erase_if(sorted, [](double value) { return !std::isfinite(value); });
    Marginal marginal{.name = name};
    if (sorted.size() == samples.size()) {
        const Agreement agreed = agreement(samples, layout);
        marginal.r_hat = agreed.r_hat;
        marginal.effective_samples = agreed.effective_samples;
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
Marginal marginal_of(const std::string& name, const Round& round, Quantity quantity) {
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

// Returns what keeps the populations from agreeing, or nothing if they do.
std::string summarise(const ResolvedProblem& problem, const Round& round, Posterior& result) {
    result.parameters.clear();
    for (std::size_t j = 0; j < problem.variables.size(); ++j) {
        result.parameters.push_back(
            marginal_of(problem.variables[j].name, round, [j](const Vector& x) { return x[j]; }));
    }
    const auto [mean, variance] = moments(round.log_integrals);
    result.log_evidence = mean + log_normalisation(problem);
    result.log_evidence_error = std::sqrt(variance / static_cast<double>(round.log_integrals.size()));

    const Marginal& furthest = *std::ranges::max_element(result.parameters, {}, &Marginal::r_hat);
    if (furthest.r_hat > most_r_hat) return fmt::format("R-hat of {} is {:.4f}", furthest.name, furthest.r_hat);
    const Marginal& slowest = *std::ranges::min_element(result.parameters, {}, &Marginal::effective_samples);
    if (slowest.effective_samples < least_effective_samples) {
        return fmt::format("{} has only {:.0f} effective samples", slowest.name, slowest.effective_samples);
    }
    if (result.log_evidence_error <= most_evidence_error) return {};
    return fmt::format("the log evidence is uncertain by {:.2g}", result.log_evidence_error);
}

// Populations that all still spread along a valley would agree with one another, but not with the round before.
std::string drift(const ResolvedProblem& problem, const Round& earlier, const Posterior& result) {
    Vector values(earlier.samples.size());
    for (std::size_t j = 0; j < result.parameters.size(); ++j) {
        std::ranges::transform(earlier.samples, values.begin(), [j](const Vector& x) { return x[j]; });
        const auto [mean, variance] = moments(values);
        const Marginal& now = result.parameters[j];
        const double change = std::max(std::abs(mean - now.mean), std::abs(std::sqrt(variance) - now.sd));
        if (!problem.variables[j].whole() && change > most_drift * now.sd) return now.name + " still drifts";
    }
    return {};
}

void add_derived(const ResolvedProblem& problem, const Round& round, Posterior& result) {
    for (const NamedQuantity& derived : problem.derived) {
        const auto value = [&](const Vector& x) { return problem.quantities.value(derived.quantity, x); };
        const Vector& samples = result.derived.emplace_back(marginal_of(derived.name, round, value)).samples;
        if (const auto lost = std::ranges::count_if(samples, [](double v) { return !std::isfinite(v); }); lost > 0) {
            result.warnings.push_back(fmt::format("{} is not finite in {} of {} samples, which its summary leaves out",
                                                  derived.name, lost, samples.size()));
        }
    }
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
    const Trial& best = found.minima.front().at;
    if (auto warning = hopeless_warning(resolved, curves_at(objective, best.x, result.warnings))) {
        result.warnings.push_back(*std::move(warning));
    }
    std::vector<Coordinate> coordinates = settle_priors(objective, best, result);
    std::vector<Trial> minima = follow_ridges(objective, found.minima, result.ranges,
                                              [&](const Descent&) { report(options, "following the valleys"); });
    for (const Descent& minimum : found.minima) minima.push_back(minimum.at);

    std::string obstacle = "first round";
    Sampler sampler(objective, std::move(coordinates), std::move(minima), options.seed, [&](double power) {
        report(options, power < 1 ? fmt::format("tempering: power {:.2g}", power) : "sampling: " + obstacle);
    });
    sampler.temper();
    // The first round only lets the walkers forget the tempering, and gives the proposals more to be fitted to.
    Round round = sampler.run_round(Sampler::snapshots);
    for (std::size_t steps = 2 * Sampler::snapshots; !obstacle.empty(); steps *= 2) {
        const Round earlier = std::exchange(round, sampler.run_round(steps));
        obstacle = summarise(resolved, round, result);
        if (obstacle.empty()) obstacle = drift(resolved, earlier, result);
        if (2 * steps > options.max_steps) break;
    }
    result.converged = obstacle.empty();
    if (!result.converged) {
        result.warnings.push_back(fmt::format(
            "the populations do not agree ({}), so the posterior may be off; narrow the ranges, or fix a parameter "
            "that others make up for",
            obstacle));
    }
    add_derived(resolved, round, result);
    for (std::size_t k = 0; k < resolved.data.size(); ++k) result.bands.push_back(band_of(objective, k, round.samples));
    result.evaluations = objective.evaluations() + found.evaluations;
    return result;
}

}  // namespace clprog::sas
