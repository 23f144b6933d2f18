#include "solvers/starts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <cmath>

namespace clprog::sas::fitting {
namespace {

// A few, not many: the best of very many would all lie in the widest valley, which need not be the deepest.
constexpr std::size_t candidates_per_start = 8;
constexpr std::size_t values_per_call = std::size_t{1} << 20;

// The generalised golden ratio. Multiples of its inverse powers fill a cube evenly, however many are taken.
double golden_ratio(std::size_t dimensions) {
    double ratio = 2;
    for (int i = 0; i < 60; ++i) ratio = std::pow(1 + ratio, 1 / static_cast<double>(dimensions + 1));
    return ratio;
}

double between_bounds(const Variable& variable, double fraction) {
    const bool spans_decades = variable.low > 0 && variable.high > 10 * variable.low;
    if (!spans_decades) return std::lerp(variable.low, variable.high, fraction);
    return std::min(variable.low * std::pow(variable.high / variable.low, fraction), variable.high);
}

Vector candidate(const std::vector<Variable>& variables, double ratio, std::size_t number) {
    Vector x;
    auto stride = static_cast<double>(number);
    for (const Variable& variable : variables) {
        if (variable.role == Role::Shape) {
            stride /= ratio;
            x.push_back(between_bounds(variable, std::fmod(0.5 + stride, 1.0)));
        } else {
            x.push_back(variable.start);
        }
    }
    return x;
}

std::optional<Vector> best_of(const Objective& objective, std::span<Trial> trials) {
    std::optional<Vector> best;
    double least = std::numeric_limits<double>::infinity();
    for (Trial& trial : trials) {
        if (!trial.valid()) continue;
        objective.fit_linear_terms(trial);
        if (const double chi2 = objective.chi2(trial); chi2 < least) {
            least = chi2;
            best = trial.x;
        }
    }
    return best;
}

}  // namespace

std::vector<Vector> spread_starts(Objective& objective, std::size_t count) {
    const auto& variables = objective.variables();
    const auto dimensions = static_cast<std::size_t>(std::ranges::count(variables, Role::Shape, &Variable::role));
    if (count == 0 || dimensions == 0) return {};
    for (const Variable& variable : variables) {
        if (variable.role == Role::Shape && !std::isfinite(variable.high - variable.low)) {
            throw InputError(fmt::format("many starts need a lower and an upper bound for {}", variable.name));
        }
    }

    const double ratio = golden_ratio(dimensions);
    const std::size_t starts_per_call = values_per_call / (candidates_per_start * objective.size()) + 1;
    std::vector<Vector> starts;
    for (std::size_t first = 0; first < count; first += starts_per_call) {
        const std::size_t last = std::min(first + starts_per_call, count);
        std::vector<Vector> candidates;
        for (std::size_t n = first * candidates_per_start; n < last * candidates_per_start; ++n) {
            candidates.push_back(candidate(variables, ratio, n));
        }
        auto trials = objective.evaluate(std::move(candidates));
        for (std::size_t n = 0; n < trials.size(); n += candidates_per_start) {
            auto best = best_of(objective, std::span(trials).subspan(n, candidates_per_start));
            if (best) starts.push_back(std::move(*best));
        }
    }
    return starts;
}

}  // namespace clprog::sas::fitting
