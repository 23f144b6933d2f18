#pragma once

#include <clprog/sas/data.hpp>
#include <clprog/sas/evaluator.hpp>
#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <vector>

namespace clprog::sas {

/// A parameter to be fitted. An infinite bound stands for the model's own limit.
struct FreeParameter {
    std::string name{};
    double low = -std::numeric_limits<double>::infinity();
    double high = std::numeric_limits<double>::infinity();
};

struct FitOptions {
    EvaluatorOptions evaluator{};
    /// With 1, a parameter that has a start begins there and the others are searched for. With more, all parameters
    /// are searched for from this many points, of which the first is the given one.
    std::size_t starts = 1;
    std::size_t max_iterations = 200;  ///< for each start
    /// Called at each step with the start that leads, from 0, and its reduced chi-squared. Returning false throws
    /// Interrupted.
    std::function<bool(std::size_t, double)> progress{};
    bool local = false;  ///< only go downhill from the given values and the defaults, and search for nothing
};

struct FittedParameter {
    std::string name{};
    double value = 0;
    /// From the inverse of JᵀJ, not scaled by chi-squared unless the data have no errors.
    /// Infinite if the data say nothing of the parameter. NaN for a whole number, such as `n_shells`, which has none.
    double standard_error = 0;
};

/// One of the distinct minima that a search found.
struct FitMinimum {
    std::vector<double> values{};  ///< of the free parameters, and then of any derived quantities
    double chi2_reduced = 0;
};

struct FitResult {
    std::vector<FittedParameter> parameters{};       ///< in the order asked for
    std::vector<std::vector<double>> correlation{};  ///< in the same order; 0 beside an infinite standard error
    Parameters best{};                               ///< the fixed values and the fitted ones, ready to evaluate
    double chi2_reduced = 0;                         ///< over the number of points less that of free parameters
    bool converged = false;
    std::size_t evaluations = 0;          ///< parameter sets evaluated
    DataSet data{};                       ///< the points that were fitted: those with a positive error, if any has one
    std::vector<double> intensity{};      ///< the best model at those points
    std::vector<std::string> warnings{};  ///< reasons to doubt the result
    std::vector<std::string> notices{};   ///< what else the user should know
    std::vector<FitMinimum> minima{};     ///< best first
    Properties properties{};              ///< of the best model
};

/// Bounded least squares on (model - data) / error, with the data's resolution. `values` holds the fixed values and
/// the starting ones; a free parameter without one is searched for. Throws InputError for a fit that makes no sense or
/// cannot be evaluated at any start, and whatever an Evaluator throws. problem.hpp fits several data sets at once.
[[nodiscard]] FitResult fit(const Model& model, const DataSet& data, const Parameters& values,
                            const std::vector<FreeParameter>& free, const FitOptions& options = {});

}  // namespace clprog::sas
