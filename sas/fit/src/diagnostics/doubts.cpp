#include "diagnostics/doubts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "diagnostics/combinations.hpp"

namespace clprog::sas::fitting {
namespace {

std::optional<std::string> bound_warning(const Variable& variable, double value) {
    if (value <= variable.range.low || value >= variable.range.high) {
        const char* end = value <= variable.range.low ? "lower" : "upper";
        return fmt::format("{} is at its {} bound, {}", variable.name, end, value);
    }
    if (value < variable.bounds.high) return std::nullopt;
    return fmt::format("{} stopped at {:.4g}, {}; give it a range to go further", variable.name, value,
                       variable.nature == Nature::Length ? "since these data cannot see a larger size"
                                                         : "since a wider spread would mean nothing");
}

bool is_vague(const Variable& variable, const FittedParameter& fitted) {
    // An angle or a background may well be near 0, but an amount smaller than its error has not been measured.
    const bool is_amount = variable.nature == Nature::Scale || (variable.is_amount() && !variable.linear);
    const double error = fitted.standard_error;
    return std::isfinite(error) && (error > width(variable.range) || (is_amount && error > std::abs(fitted.value)));
}

// The best other minimum that is far away, yet within three standard deviations in chi-squared.
std::optional<std::string> rival_warning(const ResolvedProblem& problem, const SearchResult& found,
                                         const ProblemFit& result) {
    const Trial& best = found.minima.front().at;
    for (const Descent& rival : std::span(found.minima).subspan(1)) {
        if (rival.at.cost > best.cost + 9 * residual_variance(problem, best)) break;
        std::string values;
        for (std::size_t j = 0; j < best.x.size(); ++j) {
            const auto& [name, value, error] = result.parameters[j];
            const double reach = problem.variables[j].whole() ? 0 : 3 * error;
            if (std::abs(rival.at.x[j] - value) > reach) values += fmt::format(" {}={:.5g}", name, rival.at.x[j]);
        }
        if (values.empty()) continue;
        return fmt::format("another minimum fits about as well (reduced chi-squared {:.5g}), at{}",
                           rival.at.chi2 / problem.freedom(), values);
    }
    return std::nullopt;
}

// The middle half of a curve's chi-squared, along its abscissa.
Range misfit_range(const FittedCurve& curve) {
    const Vector abscissa = curve.data.abscissa();
    Range range;
    double sum = 0;
    for (const std::size_t i : rising_order(abscissa)) {
        if (sum <= 0.25 * curve.chi2) range.low = abscissa[i];
        if (sum <= 0.75 * curve.chi2) range.high = abscissa[i];
        sum += square((curve.intensity[i] - curve.data.intensity[i]) / curve.data.error[i]);
    }
    return range;
}

// What the model of this data set has not been given.
std::vector<std::string> remedies(const ResolvedProblem& problem, const ResolvedData& data, const FittedCurve& curve) {
    std::vector<std::string> advice;
    const bool is_sesans = std::holds_alternative<SpinEcho>(data.data.points);
    const auto scales = [&](std::size_t j) {
        return problem.variables[j].is_amplitude() && problem.variables[j].nature != Nature::Background;
    };
    if (std::ranges::none_of(data.variables, scales)) advice.emplace_back("a free scale");
    if (problem.quantities.variables(data.background).empty() && !is_sesans) advice.emplace_back("a free background");

    std::vector<std::string> widths;
    for (const ParameterInfo& info : data.model.parameters()) {
        if (info.dispersible && info.kind == ParameterKind::Size) widths.push_back(info.name + "_pd");
    }
    if (!widths.empty() &&
        std::ranges::none_of(widths, [&](const auto& name) { return curve.values.contains(name); })) {
        advice.push_back(fmt::format("a spread of sizes (free {})", widths.front()));
    }
    if (!widths.empty() && std::ranges::none_of(data.model.components(), &ModelInfo::structure_factor)) {
        advice.emplace_back("a structure factor (such as @hardsphere or @hayter_msa)");
    }
    if (!is_sesans && data.data.resolution() == ResolutionKind::None)
        advice.emplace_back("the instrument's resolution");
    advice.emplace_back("a narrower range of q, or another model (`clsas rank` compares the usual ones)");
    return advice;
}

}  // namespace

std::optional<std::string> hopeless_warning(const ResolvedProblem& problem, const std::vector<FittedCurve>& curves) {
    double chi2 = 0;
    for (const FittedCurve& curve : curves) chi2 += curve.chi2;
    const double chi2_reduced = chi2 / problem.freedom();
    if (!problem.weighted || chi2_reduced <= hopeless_chi2) return std::nullopt;
    const auto worst = std::ranges::max_element(curves, {}, &FittedCurve::chi2);
    const ResolvedData& data = problem.data[static_cast<std::size_t>(worst - curves.begin())];
    const Range misfit = misfit_range(*worst);
    return fmt::format(
        "the model does not fit: reduced chi-squared is {:.5g}, so the values may be far off, and their errors are at "
        "least {:.0f} times too small. The misfit is worst{} from {} = {:.3g} to {:.3g}. Try {}",
        chi2_reduced, std::sqrt(chi2_reduced), curves.size() > 1 ? " in " + data.name + "," : "",
        std::holds_alternative<SpinEcho>(data.data.points) ? "z" : "q", misfit.low, misfit.high,
        fmt::join(remedies(problem, data, *worst), ", "));
}

std::vector<std::string> doubts(const ResolvedProblem& problem, const SearchResult& found, const Covariance& covariance,
                                const ProblemFit& result) {
    std::vector<std::string> warnings;
    const auto add = [&](std::optional<std::string> warning) {
        if (warning) warnings.push_back(*std::move(warning));
    };
    const Vector& x = found.minima.front().at.x;
    add(hopeless_warning(problem, result.curves));
    for (std::size_t j = 0; j < x.size(); ++j) {
        const Variable& variable = problem.variables[j];
        const FittedParameter& fitted = result.parameters[j];
        if (const auto warning = bound_warning(variable, x[j])) {
            add(warning);
        } else if (is_vague(variable, fitted)) {
            add(fmt::format("{} is not determined by the data: it is {:.3g} +- {:.2g}", fitted.name, fitted.value,
                            fitted.standard_error));
        }
    }
    for (const Degeneracy& degeneracy : covariance.degeneracies) {
        const std::string reason = describe(degeneracy, problem, x);
        for (const std::size_t j : degeneracy.variables) {
            if (problem.variables[j].whole()) continue;
            add(fmt::format("{} is not determined by the data: {}", problem.variables[j].name, reason));
        }
    }
    for (const auto& [name, value, error] : result.derived) {
        if (!std::isfinite(value)) add(fmt::format("{} is not a finite number at the best fit", name));
    }
    add(rival_warning(problem, found, result));
    return warnings;
}

}  // namespace clprog::sas::fitting
