#include "diagnostics/combinations.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <optional>

namespace clprog::sas::fitting {
namespace {

// Something that changes along the direction in which the fit does not.
struct Changing {
    std::string text;
    double value;
    double rate;
};

// The number as a small whole one, if it is.
std::optional<int> small_whole(double number) {
    const double whole = std::round(number);
    if (whole == 0 || std::abs(whole) > 6 || !(std::abs(number - whole) < 2e-3)) return std::nullopt;
    return static_cast<int>(whole);
}

std::optional<std::string> as_sum(const Changing& a, const Changing& b) {
    const auto factor = small_whole(-a.rate / b.rate);
    if (!factor) return std::nullopt;
    return fmt::format("{} {} {}{}", a.text, *factor > 0 ? '+' : '-',
                       std::abs(*factor) == 1 ? "" : fmt::format("{} * ", std::abs(*factor)), b.text);
}

std::optional<std::string> as_product(const Changing& a, const Changing& b) {
    const auto power = small_whole(-(a.rate / a.value) / (b.rate / b.value));
    if (!power) return std::nullopt;
    return fmt::format("{} {} {}{}", a.text, *power > 0 ? '*' : '/', b.text,
                       std::abs(*power) == 1 ? "" : fmt::format("^{}", std::abs(*power)));
}

Changing difference(const Changing& a, const Changing& b) {
    return {fmt::format("({} - {})", a.text, b.text), a.value - b.value, a.rate - b.rate};
}

// A scattering length density acts through its contrast with one of the others.
std::vector<Changing> contrasts(const Changing& sld, const Variable& variable, const ResolvedProblem& problem,
                                const Vector& x) {
    std::vector<Changing> found;
    if (variable.nature != Nature::Sld || variable.data.empty()) return found;
    const Parameters values = problem.values(variable.data.front(), x);
    for (const ParameterInfo& info : problem.data[variable.data.front()].model.parameters()) {
        if (info.kind != ParameterKind::Sld) continue;
        const auto given = values.find(info.name);
        const double value = given == values.end() ? info.default_value : std::get<double>(given->second);
        found.push_back(difference(sld, {info.name, value, 0}));
    }
    return found;
}

std::optional<std::string> name_pair(const std::vector<Changing>& pair, const Degeneracy& degeneracy,
                                     const ResolvedProblem& problem, const Vector& x) {
    for (const std::size_t first : {0U, 1U}) {
        const Changing& a = pair[first];
        const Changing& b = pair[1 - first];
        if (auto sum = as_sum(a, b)) return sum;
        for (const Changing& contrast : contrasts(b, problem.variables[degeneracy.variables[1 - first]], problem, x)) {
            if (auto product = as_product(a, contrast)) return product;
        }
        if (auto product = as_product(a, b)) return product;
    }
    return std::nullopt;
}

}  // namespace

std::string describe(const Degeneracy& degeneracy, const ResolvedProblem& problem, const Vector& x) {
    std::vector<Changing> members;
    std::vector<std::string> names;
    for (const std::size_t j : degeneracy.variables) {
        members.push_back({problem.variables[j].name, x[j], degeneracy.direction[members.size()]});
        names.push_back(problem.variables[j].name);
    }
    if (members.size() == 1) return "it has no effect";
    if (members.size() == 2 && degeneracy.freedoms == 1) {
        if (const auto name = name_pair(members, degeneracy, problem, x))
            return "only " + *name + " is; fix one of them";
        return fmt::format("raising {} by 1 and changing {} by {:.3g} make up for each other; fix one of them",
                           names[0], names[1], members[1].rate / members[0].rate);
    }
    constexpr std::size_t most_named = 8;
    if (names.size() > most_named) {
        names[most_named - 1] = fmt::format("and {} more", names.size() - most_named + 1);
        names.resize(most_named);
    }
    return fmt::format("{} make up for one another; fix {} of them", fmt::join(names, ", "), degeneracy.freedoms);
}

}  // namespace clprog::sas::fitting
