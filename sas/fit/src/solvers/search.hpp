#pragma once

#include <clprog/sas/fit.hpp>
#include <vector>

#include "solvers/levenberg_marquardt.hpp"

namespace clprog::sas::fitting {

/// Above this reduced χ², the model does not describe the data, or the fit is in the wrong minimum.
constexpr double poor_fit_chi2 = 10;

struct SearchResult {
    /// The best descent, with its final derivatives, and then the other distinct minima in order.
    std::vector<Descent> minima{};
    /// If the user's start led to a poor fit and a wider search did better, the reduced χ² of that poor fit.
    std::optional<double> abandoned_start{};
    std::size_t evaluations = 0;  ///< on subsampled data, which the objective that was passed does not count
};

/// Looks for the minima of the objective by Levenberg-Marquardt from many starts, as FitOptions asks.
/// Throws InputError if no start can be evaluated.
///
/// The starts are thinned out by successive halving (K. Jamieson and A. Talwalkar, "Non-stochastic best arm
/// identification and hyperparameter optimization", AISTATS 2016). Unlike theirs, every stage here has the same few
/// steps, since a descent shows its promise early. The halving stops at a dozen, so that rival minima are found too.
[[nodiscard]] SearchResult search(Objective& objective, const FitOptions& options);

}  // namespace clprog::sas::fitting
