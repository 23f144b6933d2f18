#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "diagnostics/statistics.hpp"
#include "problem/objective.hpp"
#include "solvers/mixture.hpp"

namespace clprog::sas::fitting {

/// What one round of sampling gave.
struct Round {
    SampleLayout layout{};
    std::vector<Vector> samples{};  ///< values of the variables
    Vector log_integrals{};         ///< of prior times exp(-chi² / 2), as each population estimates it
};

/// Independent populations of walkers, which all move in one call of the objective.
///
/// They start as draws from the prior and are tempered: the likelihood is raised to a power that climbs from 0 to 1,
/// and the walkers are resampled and moved at each stage. That only has to bring them near the posterior. Then come
/// rounds of exact Metropolis-Hastings steps, whose proposals were fitted before the round and stay fixed during it.
class Sampler {
public:
    /// `minima` are those that a search found, and points along their valleys. Proposals near them reach what is too
    /// narrow to be met by chance.
    /// `on_step` is told the power before each step, and may throw.
    Sampler(Objective& objective, std::vector<Coordinate> coordinates, std::vector<Trial> minima, std::uint64_t seed,
            std::function<void(double)> on_step);

    void temper();

    /// `steps` is a multiple of `snapshots`.
    [[nodiscard]] Round run_round(std::size_t steps);

    static constexpr std::size_t snapshots = 12;

private:
    /// Points in coordinates, one after another, and what is known of each.
    struct Walkers {
        Vector places{};
        Vector log_priors{};
        Vector chi2{};
    };

    struct Population {
        Random random;
        Walkers walkers{};
        Vector history{};  // places that the proposals are fitted to
        Mixture proposals{0};
        // The logarithms of the posterior over the proposals' density, for the evidence.
        Vector ratios_at_walkers{};
        Vector ratios_at_proposals{};
    };

    [[nodiscard]] Vector values_at(std::span<const double> place, double& log_prior) const;
    void evaluate(const std::vector<Walkers*>& groups);
    [[nodiscard]] double log_target(const Walkers& walkers, std::size_t i) const;
    [[nodiscard]] double next_power() const;
    void resample(Population& population, double rise) const;
    [[nodiscard]] Mixture peaks() const;
    void fit_proposals();
    [[nodiscard]] Walkers propose(Population& population, bool from_mixture) const;
    void accept(Population& population, const Walkers& proposed, bool from_mixture) const;
    void step();

    Objective& objective_;
    std::vector<Coordinate> coordinates_;
    std::size_t dimensions_;
    std::vector<Trial> minima_;
    std::function<void(double)> on_step_;
    std::vector<Population> populations_;
    double power_ = 0;
    std::size_t steps_ = 0;
};

}  // namespace clprog::sas::fitting
