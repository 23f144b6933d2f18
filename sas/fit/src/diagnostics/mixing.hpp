#pragma once

#include "solvers/mcmc_sampler.hpp"

namespace clprog::sas::fitting {

/// How well the walkers have explored the posterior of one quantity.
struct Mixing {
    /// The rank-normalised, folded split R-hat of A. Vehtari, A. Gelman, D. Simpson, B. Carpenter and P.-C. Bürkner,
    /// Bayesian Analysis 16 (2021) 667. A whole population counts as one of their chains, since a single walker gives
    /// too few samples. So many samples make R-hat very close to 1, and its limit must be stricter than their 1.01.
    double r_hat = 1;
    /// From the variance of the walkers' own means, as in the method of batch means. Vehtari et al. sum
    /// autocorrelations, but here there are a thousand independent walkers, each with too short a history for that.
    double effective_samples = 0;
};

[[nodiscard]] Mixing mixing(const Vector& samples, SampleLayout layout);

}  // namespace clprog::sas::fitting
