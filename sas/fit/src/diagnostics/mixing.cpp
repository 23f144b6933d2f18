#include "diagnostics/mixing.hpp"

#include "solvers/statistics.hpp"

namespace clprog::sas::fitting {
namespace {

// Replaces each value by the normal quantile of its rank, up to a factor. Equal values share a rank. The quantile of
// Tukey's lambda distribution with λ = 0.14 stands in for the normal one, since C++ has no inverse error function.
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

// The variance of the means of equal groups, as a fraction of the total variance.
template <class GroupOf>
double fraction_between(const Vector& values, std::size_t groups, GroupOf group_of) {
    const double weight = static_cast<double>(groups) / static_cast<double>(values.size());
    Vector means(groups);
    for (std::size_t i = 0; i < values.size(); ++i) means[group_of(i)] += weight * values[i];
    const double variance = moments(values).variance;
    return variance > 0 ? moments(means).variance / variance : 0;
}

}  // namespace

Mixing mixing(const Vector& samples, SampleLayout layout) {
    const std::size_t walkers = layout.populations * layout.walkers;
    const auto half_population = [&](std::size_t i) {
        return i % walkers / layout.walkers + (2 * i < samples.size() ? 0 : layout.populations);
    };
    const Vector scores = normal_scores(samples);
    Vector folded = scores;
    for (double& score : folded) score = std::abs(score);

    double between_halves = 0;
    double between_walkers = 0;
    for (const Vector& values : {scores, normal_scores(folded)}) {
        between_halves = std::max(between_halves, fraction_between(values, 2 * layout.populations, half_population));
        between_walkers =
            std::max(between_walkers, fraction_between(values, walkers, [&](std::size_t i) { return i % walkers; }));
    }
    const auto count = static_cast<double>(samples.size());
    return {1 / std::sqrt(std::max(1 - between_halves, 1e-6)),
            std::min(static_cast<double>(walkers) / between_walkers, count)};
}

}  // namespace clprog::sas::fitting
