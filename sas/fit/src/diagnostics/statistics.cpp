#include "diagnostics/statistics.hpp"

namespace clprog::sas::fitting {
namespace {

// Ranks, on the scale of a distribution with normal-like tails. Tukey's lambda of 0.14 is within 1% of the normal
// quantiles, and needs no inverse error function. Equal values share a rank.
Vector normal_scores(const Vector& values) {
    const Indices order = rising_order(values);
    Vector scores(values.size());
    for (std::size_t first = 0, last = 0; first < order.size(); first = last) {
        while (last < order.size() && values[order[last]] == values[order[first]]) ++last;
        const double level = static_cast<double>(first + last) / static_cast<double>(2 * order.size());
        const double score = std::pow(level, 0.14) - std::pow(1 - level, 0.14);
        for (std::size_t i = first; i < last; ++i) scores[order[i]] = score;
    }
    return scores;
}

// The variance of the means of equal groups, as a share of the whole variance.
template <class GroupOf>
double share_between(const Vector& values, std::size_t groups, GroupOf group_of) {
    const double weight = static_cast<double>(groups) / static_cast<double>(values.size());
    Vector means(groups);
    for (std::size_t i = 0; i < values.size(); ++i) means[group_of(i)] += weight * values[i];
    const double variance = moments(values).variance;
    return variance > 0 ? moments(means).variance / variance : 0;
}

}  // namespace

Moments moments(std::span<const double> values) {
    const auto count = static_cast<double>(values.size());
    // About the first value, so that equal values have no variance at all.
    Moments result;
    for (const double value : values) result.mean += (value - values.front()) / count;
    result.mean += values.front();
    for (const double value : values) result.variance += square(value - result.mean) / std::max(count - 1, 1.0);
    return result;
}

double quantile(std::span<const double> sorted, double level) {
    const double place = level * static_cast<double>(sorted.size() - 1);
    const auto below = static_cast<std::size_t>(place);
    return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)], place - std::floor(place));
}

double log_sum_exp(std::span<const double> values) {
    const double most = std::ranges::max(values);
    if (std::isinf(most)) return most;
    double sum = 0;
    for (const double value : values) sum += std::exp(value - most);
    return most + std::log(sum);
}

Agreement agreement(const Vector& samples, SampleLayout layout) {
    const std::size_t walkers = layout.populations * layout.walkers;
    const auto half_population = [&](std::size_t i) {
        return i % walkers / layout.walkers + (2 * i < samples.size() ? 0 : layout.populations);
    };
    const Vector scores = normal_scores(samples);
    Vector folded = scores;
    for (double& score : folded) score = std::abs(score);

    double between = 0;
    double stuck = 0;
    for (const Vector& values : {scores, normal_scores(folded)}) {
        between = std::max(between, share_between(values, 2 * layout.populations, half_population));
        stuck = std::max(stuck, share_between(values, walkers, [&](std::size_t i) { return i % walkers; }));
    }
    const auto count = static_cast<double>(samples.size());
    return {1 / std::sqrt(std::max(1 - between, 1e-6)), std::min(static_cast<double>(walkers) / stuck, count)};
}

double bridged_log_integral(std::span<const double> at_samples, std::span<const double> at_proposals) {
    // The estimate is where the samples' mean of g / (p + g) meets the proposals' mean of p / (p + g), with p divided
    // by it. Their difference rises with the estimate, so bisection finds it.
    const auto excess = [&](double estimate) {
        double sum = 0;
        for (const double ratio : at_samples) sum += 1 / (1 + std::exp(ratio - estimate));
        sum *= static_cast<double>(at_proposals.size()) / static_cast<double>(at_samples.size());
        for (const double ratio : at_proposals) sum -= 1 / (1 + std::exp(estimate - ratio));
        return sum;
    };
    constexpr double margin = 50;
    const auto [least, most] = std::ranges::minmax(at_samples);
    Range range{least - margin, most + margin};
    for (int i = 0; i < 100 && width(range) > 1e-3; ++i) {
        const double middle = std::midpoint(range.low, range.high);
        (excess(middle) > 0 ? range.high : range.low) = middle;
    }
    return std::midpoint(range.low, range.high);
}

}  // namespace clprog::sas::fitting
