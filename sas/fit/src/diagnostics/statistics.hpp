// What the samples of a posterior say, and how far they can be trusted.
#pragma once

#include <span>

#include "problem/numbers.hpp"

namespace clprog::sas::fitting {

struct Moments {
    double mean = 0;
    double variance = 0;
};

[[nodiscard]] Moments moments(std::span<const double> values);

/// Interpolates in `sorted`, which is not empty.
[[nodiscard]] double quantile(std::span<const double> sorted, double level);

/// The logarithm of the sum of the exponentials, without overflow.
[[nodiscard]] double log_sum_exp(std::span<const double> values);

/// How samples are laid out: snapshot by snapshot, within that population by population, and then walker by walker.
struct SampleLayout {
    std::size_t snapshots = 0;
    std::size_t populations = 0;
    std::size_t walkers = 0;  ///< in each population
};

struct Agreement {
    /// Compares the populations, and the earlier and later half of each, in the normal scores of the values' ranks and
    /// of their distances from the median (Vehtari and others, Bayesian Analysis 16, 2021).
    double r_hat = 1;
    /// From the scatter of the walkers' own means, since the walkers move independently.
    double effective_samples = 0;
};

[[nodiscard]] Agreement agreement(const Vector& samples, SampleLayout layout);

/// The logarithm of the integral of a density p, by optimal bridge sampling (Meng and Wong, Statistica Sinica 6, 1996).
/// The lists hold log(p / g), for a normalised density g, at draws from p and at draws from g.
[[nodiscard]] double bridged_log_integral(std::span<const double> at_samples, std::span<const double> at_proposals);

}  // namespace clprog::sas::fitting
