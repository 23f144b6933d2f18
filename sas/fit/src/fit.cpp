#include <fmt/format.h>

#include <clprog/sas/error.hpp>
#include <clprog/sas/problem.hpp>

#include "diagnostics/curves.hpp"
#include "diagnostics/doubts.hpp"
#include "solvers/search.hpp"

namespace clprog::sas {
namespace {

using namespace fitting;

std::vector<Vector> correlations(const Covariance& covariance) {
    const std::size_t count = covariance.matrix.size();
    std::vector<Vector> matrix(count, Vector(count));
    for (std::size_t a = 0; a < count; ++a) {
        for (std::size_t b = 0; b < a; ++b) {
            if (!covariance.determined[a] || !covariance.determined[b]) continue;
            matrix[a][b] = covariance.matrix[a][b] / covariance.standard_error(a) / covariance.standard_error(b);
            matrix[b][a] = matrix[a][b];
        }
        matrix[a][a] = 1;
    }
    return matrix;
}

// A combination of undetermined variables is itself determined if it does not change where they make up for each other.
double propagated_error(const ResolvedProblem& problem, std::size_t quantity, Vector x, const Covariance& covariance) {
    const Indices& reads = problem.quantities.variables(quantity);
    Vector slopes(x.size());
    for (const std::size_t j : reads) {
        const Variable& variable = problem.variables[j];
        if (!variable.whole()) slopes[j] = problem.quantities.slope(quantity, x, j, 1e-6 * variable.unit(x[j]));
    }
    for (const auto& [variables, freedoms, direction] : covariance.degeneracies) {
        double change = 0;
        double size = 0;
        for (std::size_t i = 0; i < variables.size(); ++i) {
            change += slopes[variables[i]] * direction[i];
            size += std::abs(slopes[variables[i]] * direction[i]);
        }
        if (std::abs(change) > 1e-3 * size || (freedoms > 1 && size > 0)) return infinity;
    }
    double variance = 0;
    for (const std::size_t j : reads) variance += slopes[j] * dot(covariance.matrix[j], slopes);
    return std::isnan(variance) ? infinity : std::sqrt(std::max(variance, 0.0));
}

void add_estimates(const ResolvedProblem& problem, const Vector& x, const Covariance& covariance, ProblemFit& result) {
    const double scatter = problem.weighted ? 1 : std::sqrt(result.chi2_reduced);
    const auto scaled = [&](double error) { return std::isinf(error) ? error : scatter * error; };
    for (std::size_t j = 0; j < x.size(); ++j) {
        const Variable& variable = problem.variables[j];
        const double none = std::numeric_limits<double>::quiet_NaN();
        result.parameters.push_back(
            {variable.name, x[j], variable.whole() ? none : scaled(covariance.standard_error(j))});
    }
    for (const auto& [name, quantity] : problem.derived) {
        result.derived.push_back(
            {name, problem.quantities.value(quantity, x), scaled(propagated_error(problem, quantity, x, covariance))});
    }
    result.correlation = correlations(covariance);
}

FitMinimum minimum_at(const ResolvedProblem& problem, const Trial& trial) {
    FitMinimum minimum{trial.x, trial.chi2 / problem.freedom()};
    for (const auto& derived : problem.derived) {
        minimum.values.push_back(problem.quantities.value(derived.quantity, trial.x));
    }
    return minimum;
}

std::string failure_of(const Descent& best, const FitOptions& options) {
    if (best.state == Descent::State::Stalled) return "no step lowers chi-squared, though its slope is not zero";
    return fmt::format("it reached the limit of {} iterations", options.max_iterations);
}

}  // namespace

ProblemFit fit(const Problem& problem, const FitOptions& options) {
    const ResolvedProblem resolved = resolve(problem);
    Objective objective(resolved, options.evaluator);
    const SearchResult found = search(objective, options);
    const Descent& best = found.minima.front();

    ProblemFit result{.points = resolved.points(),
                      .converged = best.state == Descent::State::Converged,
                      .warnings = resolved.warnings,
                      .notices = objective.notices()};
    if (!result.converged) result.warnings.push_back("the fit did not converge: " + failure_of(best, options));
    result.curves = curves_at(objective, best.at.x, result.warnings);
    for (const FittedCurve& curve : result.curves) result.chi2_reduced += curve.chi2 / resolved.freedom();
    result.evaluations = objective.evaluations() + found.evaluations;
    for (const Descent& minimum : found.minima) result.minima.push_back(minimum_at(resolved, minimum.at));
    result.minima.front().chi2_reduced = result.chi2_reduced;

    const Covariance covariance = NormalEquations(best.at.quadratic).covariance(objective.derivative_noise());
    add_estimates(resolved, best.at.x, covariance, result);
    std::ranges::move(doubts(resolved, found, covariance, result), std::back_inserter(result.warnings));
    if (found.abandoned_start) {
        result.notices.push_back(fmt::format(
            "the given start led to a reduced chi-squared of {:.5g}, and a wider search found a better minimum",
            *found.abandoned_start));
    }
    return result;
}

FitResult fit(const Model& model, const DataSet& data, const Parameters& values, const std::vector<FreeParameter>& free,
              const FitOptions& options) {
    Problem problem{.data = {{.model = model, .data = data}}};
    for (const auto& [name, low, high] : free) {
        Free variable{.range = {low, high}};
        if (const auto given = values.find(name); given != values.end()) {
            const auto* number = std::get_if<double>(&given->second);
            if (number == nullptr) throw InputError(fmt::format("{} must be a number to be fitted", name));
            variable.start = *number;
        }
        problem.values.push_back({name, variable});
    }
    for (const auto& [name, value] : values) {
        if (std::ranges::count(free, name, &FreeParameter::name) == 0) problem.values.push_back({name, value});
    }

    ProblemFit joint = fit(problem, options);
    Parameters best = values;
    for (const FittedParameter& parameter : joint.parameters) best[parameter.name] = parameter.value;
    return {.parameters = std::move(joint.parameters),
            .correlation = std::move(joint.correlation),
            .best = std::move(best),
            .chi2_reduced = joint.chi2_reduced,
            .converged = joint.converged,
            .evaluations = joint.evaluations,
            .data = std::move(joint.curves.front().data),
            .intensity = std::move(joint.curves.front().intensity),
            .warnings = std::move(joint.warnings),
            .notices = std::move(joint.notices),
            .minima = std::move(joint.minima),
            .properties = std::move(joint.curves.front().properties)};
}

Problem starting_from(Problem problem, const ProblemFit& earlier) {
    std::map<std::string, double> values;
    for (const FittedParameter& parameter : earlier.parameters) values[parameter.name] = parameter.value;
    const auto restart = [&](std::vector<Setting>& settings, const std::string& prefix) {
        for (Setting& setting : settings) {
            auto* free = std::get_if<Free>(&setting.value);
            const auto found = values.find(prefix + setting.name);
            if (free != nullptr && found != values.end()) free->start = clamp(found->second, free->range);
        }
    };
    restart(problem.values, "");
    for (std::size_t k = 0; k < problem.data.size(); ++k) restart(problem.data[k].values, data_name(problem, k) + '.');
    return problem;
}

}  // namespace clprog::sas
