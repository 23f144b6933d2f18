#include "solvers/sampler.hpp"

#include <clprog/sas/error.hpp>

namespace clprog::sas::fitting {
namespace {

constexpr std::size_t population_count = 4;
constexpr std::size_t walker_count = 256;  // in each population

// Each stage of tempering keeps this share of the effective sample, but raises the power by at least this factor.
constexpr double kept_share = 0.4;
constexpr double least_rise = 1.4;
constexpr std::size_t steps_per_stage = 3;

constexpr std::size_t most_components = 8;
constexpr std::size_t points_per_component = 12;  // and dimension
constexpr std::size_t most_history = 1536;        // points
constexpr double share_of_peaks = 0.5;

// The precision of an even prior in its coordinate, where it is a logistic density.
constexpr double prior_precision = 0.3;

std::span<const double> point_in(const Vector& places, std::size_t i, std::size_t dimensions) {
    return std::span(places).subspan(i * dimensions, dimensions);
}

double effective_size(const Vector& chi2, double rise) {
    const double least = std::ranges::min(chi2);
    double sum = 0;
    double squares = 0;
    for (const double value : chi2) {
        const double weight = std::exp(-rise * (value - least) / 2);
        sum += weight;
        squares += square(weight);
    }
    return square(sum) / squares;
}

}  // namespace

Sampler::Sampler(Objective& objective, std::vector<Coordinate> coordinates, std::vector<Trial> minima,
                 std::uint64_t seed, std::function<void(double)> on_step)
    : objective_(objective),
      coordinates_(std::move(coordinates)),
      dimensions_(coordinates_.size()),
      minima_(std::move(minima)),
      on_step_(std::move(on_step)) {
    Random seeds(seed);
    while (populations_.size() < population_count) populations_.push_back({Random(seeds())});
}

Vector Sampler::values_at(std::span<const double> place, double& log_prior) const {
    Vector x(dimensions_);
    log_prior = 0;
    for (std::size_t j = 0; j < dimensions_; ++j) {
        const Coordinate::Mapped mapped = coordinates_[j].map(place[j]);
        x[j] = mapped.value;
        log_prior += mapped.log_prior;
    }
    return x;
}

void Sampler::evaluate(const std::vector<Walkers*>& groups) {
    std::vector<Vector> points;
    points.reserve(groups.size() * walker_count);
    for (Walkers* group : groups) {
        group->log_priors.resize(walker_count);
        for (std::size_t i = 0; i < walker_count; ++i) {
            points.push_back(values_at(point_in(group->places, i, dimensions_), group->log_priors[i]));
        }
    }
    Vector chi2 = objective_.chi2(points);
    std::ranges::replace_if(chi2, [](double value) { return std::isnan(value); }, infinity);
    for (std::size_t k = 0; k < groups.size(); ++k) {
        const auto own = point_in(chi2, k, walker_count);
        groups[k]->chi2.assign(own.begin(), own.end());
    }
}

double Sampler::log_target(const Walkers& walkers, std::size_t i) const {
    return walkers.log_priors[i] - power_ * walkers.chi2[i] / 2;
}

double Sampler::next_power() const {
    Vector chi2;
    for (const Population& population : populations_) {
        std::ranges::copy_if(population.walkers.chi2, std::back_inserter(chi2), [](double v) { return v < infinity; });
    }
    if (chi2.empty()) throw InputError("the model refuses every draw from the priors; narrow their ranges");
    const double wanted = kept_share * static_cast<double>(chi2.size());
    Range log_rise{-700, 0};
    if (effective_size(chi2, 1 - power_) >= wanted) return 1;
    while (width(log_rise) > 0.02) {
        const double middle = std::midpoint(log_rise.low, log_rise.high);
        (effective_size(chi2, std::exp(middle)) < wanted ? log_rise.high : log_rise.low) = middle;
    }
    return std::min(std::max(power_ + std::exp(log_rise.low), least_rise * power_), 1.0);
}

// Systematic resampling, by the weights that raising the power gives.
void Sampler::resample(Population& population, double rise) const {
    const Walkers& old = population.walkers;
    const double least = std::ranges::min(old.chi2);
    if (std::isinf(least)) return;
    Vector sums(walker_count);
    std::transform_inclusive_scan(old.chi2.begin(), old.chi2.end(), sums.begin(), std::plus(),
                                  [&](double chi2) { return std::exp(-rise * (chi2 - least) / 2); });
    const double offset = 1 - std::uniform_real_distribution()(population.random);
    Walkers next;
    for (std::size_t i = 0; i < walker_count; ++i) {
        const double mark = (static_cast<double>(i) + offset) / walker_count * sums.back();
        const auto chosen = static_cast<std::size_t>(std::ranges::lower_bound(sums, mark) - sums.begin());
        std::ranges::copy(point_in(old.places, chosen, dimensions_), std::back_inserter(next.places));
        next.log_priors.push_back(old.log_priors[chosen]);
        next.chi2.push_back(old.chi2[chosen]);
    }
    population.walkers = std::move(next);
}

// The Gaussian picture of each minimum, at the present power.
Mixture Sampler::peaks() const {
    Mixture mixture(dimensions_);
    for (const Trial& minimum : minima_) {
        const Vector curvatures = minimum.quadratic.diagonal();
        Vector centre(dimensions_);
        Vector slopes(dimensions_);
        Vector precision(dimensions_ * dimensions_);
        for (std::size_t j = 0; j < dimensions_; ++j) {
            // A minimum on a bound would lie at infinity, so it moves in by its own width.
            const Range range = coordinates_[j].range();
            const bool whole = objective_.problem().variables[j].whole();
            const double margin = whole ? 0 : std::min(1 / std::sqrt(power_ * curvatures[j]), width(range) / 4);
            const double value = std::clamp(minimum.x[j], range.low + margin, range.high - margin);
            centre[j] = coordinates_[j].coordinate(value);
            slopes[j] = coordinates_[j].slope(value);
            // 12 is the inverse variance of the step that a whole number owns.
            precision[j * dimensions_ + j] = prior_precision + (whole ? 12 * square(slopes[j]) : 0);
        }
        for (const auto& [row, column, value] : minimum.quadratic.curvature) {
            precision[row * dimensions_ + column] += power_ * value * slopes[row] * slopes[column];
            precision[column * dimensions_ + row] = precision[row * dimensions_ + column];
        }
        double log_prior = 0;
        static_cast<void>(values_at(centre, log_prior));
        mixture.add_peak(centre, precision, log_prior - power_ * minimum.chi2 / 2);
    }
    return mixture;
}

void Sampler::fit_proposals() {
    const Mixture near_minima = peaks();
    for (Population& population : populations_) {
        const std::size_t points = population.history.size() / dimensions_;
        const std::size_t components =
            std::clamp<std::size_t>(points / (points_per_component * dimensions_), 1, most_components);
        population.proposals = Mixture::fitted(dimensions_, population.history, components, population.random)
                                   .blended(near_minima, share_of_peaks);
    }
}

// A fresh draw from the mixture jumps between modes and along ridges. A difference of two earlier places (differential
// evolution) is a local move of the right shape, which works where the mixture fits badly.
Sampler::Walkers Sampler::propose(Population& population, bool from_mixture) const {
    Walkers proposed{population.walkers.places};
    Random& random = population.random;
    std::uniform_int_distribution<std::size_t> any_point(0, population.history.size() / dimensions_ - 1);
    for (std::size_t i = 0; i < walker_count; ++i) {
        const auto place = std::span(proposed.places).subspan(i * dimensions_, dimensions_);
        if (from_mixture) {
            population.proposals.draw(random, place);
            continue;
        }
        const auto from = point_in(population.history, any_point(random), dimensions_);
        const auto to = point_in(population.history, any_point(random), dimensions_);
        const double best_for_gaussian = 2.38 / std::sqrt(2 * static_cast<double>(dimensions_));
        const double length = best_for_gaussian * std::exp(std::uniform_real_distribution(-2.5, 0.3)(random));
        for (std::size_t j = 0; j < dimensions_; ++j) place[j] += length * (to[j] - from[j]);
    }
    return proposed;
}

void Sampler::accept(Population& population, const Walkers& proposed, bool from_mixture) const {
    Walkers& walkers = population.walkers;
    const Vector here = from_mixture ? population.proposals.log_densities(walkers.places) : Vector(walker_count);
    const Vector there = from_mixture ? population.proposals.log_densities(proposed.places) : Vector(walker_count);
    for (std::size_t i = 0; i < walker_count; ++i) {
        const double old_ratio = log_target(walkers, i) - here[i];
        const double new_ratio = log_target(proposed, i) - there[i];
        if (from_mixture) {
            if (std::isfinite(old_ratio)) population.ratios_at_walkers.push_back(old_ratio);
            population.ratios_at_proposals.push_back(new_ratio);
        }
        if (!(new_ratio - old_ratio > -std::exponential_distribution()(population.random))) continue;
        std::ranges::copy(point_in(proposed.places, i, dimensions_), &walkers.places[i * dimensions_]);
        walkers.log_priors[i] = proposed.log_priors[i];
        walkers.chi2[i] = proposed.chi2[i];
    }
}

void Sampler::step() {
    on_step_(power_);
    const bool from_mixture = ++steps_ % 3 != 2;
    const auto uses_mixture = [&](const Population& one) { return from_mixture && !one.proposals.empty(); };
    std::vector<Walkers> proposed;
    std::vector<Walkers*> groups;
    proposed.reserve(populations_.size());
    groups.reserve(populations_.size());
    for (Population& one : populations_) groups.push_back(&proposed.emplace_back(propose(one, uses_mixture(one))));
    evaluate(groups);
    for (std::size_t k = 0; k < proposed.size(); ++k)
        accept(populations_[k], proposed[k], uses_mixture(populations_[k]));
}

void Sampler::temper() {
    std::vector<Walkers*> groups;
    for (Population& population : populations_) {
        for (std::size_t i = 0; i < walker_count * dimensions_; ++i) {
            population.walkers.places.push_back(coordinates_[i % dimensions_].draw(population.random));
        }
        groups.push_back(&population.walkers);
    }
    evaluate(groups);
    while (power_ < 1) {
        const double power = next_power();
        for (Population& population : populations_) {
            resample(population, power - power_);
            population.history = population.walkers.places;
        }
        power_ = power;
        fit_proposals();
        for (std::size_t i = 0; i < steps_per_stage; ++i) step();
    }
    for (Population& population : populations_) population.history = population.walkers.places;
}

Round Sampler::run_round(std::size_t steps) {
    fit_proposals();
    for (Population& population : populations_) {
        population.ratios_at_walkers.clear();
        population.ratios_at_proposals.clear();
    }
    Round round{{snapshots, population_count, walker_count}};
    std::vector<Vector> histories(population_count);
    for (std::size_t snapshot = 0; snapshot < snapshots; ++snapshot) {
        for (std::size_t i = 0; i < steps / snapshots; ++i) step();
        for (std::size_t k = 0; k < population_count; ++k) {
            const Vector& places = populations_[k].walkers.places;
            double log_prior = 0;
            for (std::size_t i = 0; i < walker_count; ++i) {
                round.samples.push_back(values_at(point_in(places, i, dimensions_), log_prior));
            }
            if ((snapshots - snapshot) * walker_count > most_history) continue;
            histories[k].insert(histories[k].end(), places.begin(), places.end());
        }
    }
    for (std::size_t k = 0; k < population_count; ++k) {
        Population& population = populations_[k];
        population.history = std::move(histories[k]);
        if (std::ranges::max(population.walkers.chi2) == infinity || population.ratios_at_walkers.empty()) {
            throw InputError("the model refuses nearly all that the priors allow; narrow their ranges");
        }
        round.log_integrals.push_back(
            bridged_log_integral(population.ratios_at_walkers, population.ratios_at_proposals));
    }
    return round;
}

}  // namespace clprog::sas::fitting
