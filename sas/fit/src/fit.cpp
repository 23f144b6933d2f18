#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <clprog/sas/fit.hpp>
#include <cmath>

#include "diagnostics/covariance.hpp"
#include "solvers/minimise.hpp"
#include "solvers/starts.hpp"

namespace clprog::sas {
namespace {

using namespace fitting;

DataSet usable_points(const DataSet& all, std::vector<std::string>& warnings) {
    if (!all.error.empty() && all.error.size() != all.size()) {
        throw InputError(fmt::format("the data have {} errors for {} intensities", all.error.size(), all.size()));
    }
    DataSet data = all.unmasked();
    if (data.size() == 0 && all.size() > 0) throw InputError("every point of the data is masked");
    std::vector<std::size_t> kept;
    for (std::size_t i = 0; i < data.error.size(); ++i) {
        if (data.error[i] > 0 && std::isfinite(data.error[i])) kept.push_back(i);
    }
    if (kept.empty()) {
        warnings.emplace_back(
            "the data have no errors, so the fit is unweighted, and its standard errors come from "
            "the scatter about the model");
        return data;
    }
    if (kept.size() == data.size()) return data;
    warnings.push_back(
        fmt::format("left out {} of {} points, which have no positive error", data.size() - kept.size(), data.size()));
    return data.subset(kept);
}

// A minimum that was found and passed over.
struct Rival {
    Vector x;
    double chi2;
};

Minimum search(Objective& objective, bool scale_is_given, const FitOptions& options, std::vector<Rival>& rivals) {
    std::vector<Vector> starts = spread_starts(objective, options.starts - 1);
    Vector given;
    for (const Variable& variable : objective.variables()) given.push_back(variable.start);
    Trial first = objective.evaluate({given}).front();
    if (first.valid()) {
        // The start decides which minimum is found, so a complete one is taken as it stands.
        if (!scale_is_given) objective.fit_linear_terms(first);
        starts.insert(starts.begin(), first.x);
    }

    std::optional<Minimum> best;
    for (std::size_t number = 0; number < starts.size(); ++number) {
        auto start = objective.linearise(starts[number]);
        if (!start.trial.valid()) {
            if (first.valid()) first.error = start.trial.error;
            continue;
        }
        auto minimum = minimise(objective, std::move(start), options.max_iterations, [&](double chi2_reduced) {
            if (options.progress && !options.progress(number, chi2_reduced)) throw Interrupted("the fit was stopped");
        });
        if (minimum.failure.empty()) rivals.push_back({minimum.at.trial.x, minimum.at.chi2});
        if (!best || minimum.at.chi2 < best->at.chi2) best = std::move(minimum);
    }
    if (!best) throw InputError("the fit cannot start: " + first.error);
    return std::move(*best);
}

void estimate_errors(const Objective& objective, const Linearisation& at, FitResult& result) {
    const auto [matrix, determined] = covariance(at.columns, objective.derivative_noise());
    const double variance = objective.weighted() ? 1 : result.chi2_reduced;
    const std::size_t count = matrix.size();
    result.correlation.assign(count, Vector(count));
    for (std::size_t a = 0; a < count; ++a) {
        const double error =
            determined[a] ? std::sqrt(variance * matrix[a][a]) : std::numeric_limits<double>::infinity();
        result.parameters.push_back({objective.variables()[a].name, at.trial.x[a], error});
        for (std::size_t b = 0; b < count; ++b) {
            if (!determined[a] || !determined[b]) continue;
            result.correlation[a][b] = matrix[a][b] / std::sqrt(matrix[a][a]) / std::sqrt(matrix[b][b]);
        }
        result.correlation[a][a] = 1;
    }
}

void warn_of_parameter(const Variable& variable, const FittedParameter& fitted, std::vector<std::string>& warnings) {
    const auto& [name, value, error] = fitted;
    const bool at_bound = value <= variable.low || value >= variable.high;
    if (at_bound) {
        warnings.push_back(
            fmt::format("{} is at its {} bound, {}", name, value <= variable.low ? "lower" : "upper", value));
    }
    // An angle or a background may well be near 0, but an amount smaller than its error has not been measured.
    const bool is_amount =
        variable.role == Role::Scale || (variable.role == Role::Shape && variable.low >= 0 && !variable.is_angle);
    if (std::isinf(error)) {
        warnings.push_back(fmt::format(
            "{} is not determined by the data: it has no effect, or other free parameters make up for it", name));
    } else if (!at_bound && (error > variable.high - variable.low || (is_amount && error > std::abs(value)))) {
        warnings.push_back(fmt::format("{} is not determined by the data: it is {:.3g} +- {:.2g}", name, value, error));
    }
}

// Tells of the best other minimum that is far away, yet within three standard deviations in chi-squared.
void warn_of_rival(std::vector<Rival> rivals, const Objective& objective, double chi2, FitResult& result) {
    const double variance = objective.weighted() ? std::max(result.chi2_reduced, 1.0) : result.chi2_reduced;
    std::ranges::sort(rivals, {}, &Rival::chi2);
    for (const Rival& rival : rivals) {
        if (rival.chi2 > chi2 + 9 * variance) return;
        std::string values;
        for (std::size_t j = 0; j < rival.x.size(); ++j) {
            const auto& [name, value, error] = result.parameters[j];
            if (std::abs(rival.x[j] - value) > 3 * error) values += fmt::format(" {}={:.5g}", name, rival.x[j]);
        }
        if (values.empty()) continue;
        result.warnings.push_back(fmt::format("another minimum fits about as well (reduced chi-squared {:.5g}), at{}",
                                              rival.chi2 / objective.freedom(), values));
        return;
    }
}

}  // namespace

FitResult fit(const Model& model, const DataSet& data, const Parameters& values, const std::vector<FreeParameter>& free,
              const FitOptions& options) {
    if (options.starts == 0) throw InputError("a fit needs at least one start");
    auto variables = make_variables(model, values, free);
    FitResult result{.best = values};
    result.data = usable_points(data, result.warnings);
    if (result.data.size() <= free.size()) {
        throw InputError(fmt::format("a fit needs more points than free parameters, and has {} for {}",
                                     result.data.size(), free.size()));
    }

    Objective objective(model, result.data, values, std::move(variables), options.evaluator);
    std::vector<Rival> rivals;
    const auto [at, failure] = search(objective, values.contains("scale"), options, rivals);
    result.chi2_reduced = at.chi2 / objective.freedom();
    result.converged = failure.empty();
    result.evaluations = objective.evaluations();
    result.intensity = objective.intensity(at.trial);
    result.notices = objective.notices();
    estimate_errors(objective, at, result);

    if (!result.converged) result.warnings.push_back("the fit did not converge: " + failure);
    result.warnings.insert(result.warnings.end(), at.trial.warnings.begin(), at.trial.warnings.end());
    for (std::size_t j = 0; j < free.size(); ++j) {
        result.best[free[j].name] = at.trial.x[j];
        warn_of_parameter(objective.variables()[j], result.parameters[j], result.warnings);
    }
    warn_of_rival(std::move(rivals), objective, at.chi2, result);
    return result;
}

}  // namespace clprog::sas
