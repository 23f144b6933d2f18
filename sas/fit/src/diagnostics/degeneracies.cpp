#include "diagnostics/degeneracies.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>

namespace clprog::sas::fitting {
namespace {

// A variable, or a difference of two, with its rate of change along the null direction of a degeneracy.
struct Term {
    std::string text;
    double value;
    double rate;
};

// The small integer that the number is close to, if there is one.
std::optional<int> small_integer(double number) {
    const double nearest = std::round(number);
    if (nearest == 0 || std::abs(nearest) > 6 || !(std::abs(number - nearest) < 2e-3)) return std::nullopt;
    return static_cast<int>(nearest);
}

// "a + 2 * b", if such a sum is constant along the null direction.
std::optional<std::string> as_sum(const Term& a, const Term& b) {
    const auto factor = small_integer(-a.rate / b.rate);
    if (!factor) return std::nullopt;
    return fmt::format("{} {} {}{}", a.text, *factor > 0 ? '+' : '-',
                       std::abs(*factor) == 1 ? "" : fmt::format("{} * ", std::abs(*factor)), b.text);
}

// "a * b^2", if such a product is constant along the null direction.
std::optional<std::string> as_product(const Term& a, const Term& b) {
    const auto power = small_integer(-(a.rate / a.value) / (b.rate / b.value));
    if (!power) return std::nullopt;
    return fmt::format("{} {} {}{}", a.text, *power > 0 ? '*' : '/', b.text,
                       std::abs(*power) == 1 ? "" : fmt::format("^{}", std::abs(*power)));
}

Term difference(const Term& a, const Term& b) {
    return {fmt::format("({} - {})", a.text, b.text), a.value - b.value, a.rate - b.rate};
}

// A scattering length density acts through its contrast with one of the others.
std::vector<Term> contrasts(const Term& sld, const Variable& variable, const ResolvedProblem& problem,
                            const Vector& x) {
    std::vector<Term> found;
    if (variable.role != Role::Sld || variable.data.empty()) return found;
    const Parameters values = problem.values(variable.data.front(), x);
    for (const ParameterInfo& info : problem.data[variable.data.front()].model.parameters()) {
        if (info.kind != ParameterKind::Sld) continue;
        const auto given = values.find(info.name);
        const double value = given == values.end() ? info.default_value : std::get<double>(given->second);
        found.push_back(difference(sld, {info.name, value, 0}));
    }
    return found;
}

std::optional<std::string> name_pair(const std::vector<Term>& pair, const Degeneracy& degeneracy,
                                     const ResolvedProblem& problem, const Vector& x) {
    for (const std::size_t first : {0U, 1U}) {
        const Term& a = pair[first];
        const Term& b = pair[1 - first];
        if (auto sum = as_sum(a, b)) return sum;
        for (const Term& contrast : contrasts(b, problem.variables[degeneracy.variables[1 - first]], problem, x)) {
            if (auto product = as_product(a, contrast)) return product;
        }
        if (auto product = as_product(a, b)) return product;
    }
    return std::nullopt;
}

}  // namespace

std::string describe(const Degeneracy& degeneracy, const ResolvedProblem& problem, const Vector& x) {
    std::vector<Term> members;
    std::vector<std::string> names;
    for (const std::size_t j : degeneracy.variables) {
        members.push_back({problem.variables[j].name, x[j], degeneracy.direction[members.size()]});
        names.push_back(problem.variables[j].name);
    }
    if (members.size() == 1) return "it has no effect";
    if (members.size() == 2 && degeneracy.nullity == 1) {
        if (const auto name = name_pair(members, degeneracy, problem, x))
            return "only " + *name + " is; fix one of them";
        return fmt::format("raising {} by 1 and changing {} by {:.3g} make up for each other; fix one of them",
                           names[0], names[1], members[1].rate / members[0].rate);
    }
    constexpr std::size_t max_named = 8;
    if (names.size() > max_named) {
        names[max_named - 1] = fmt::format("and {} more", names.size() - max_named + 1);
        names.resize(max_named);
    }
    return fmt::format("{} make up for one another; fix {} of them", fmt::join(names, ", "), degeneracy.nullity);
}

}  // namespace clprog::sas::fitting
