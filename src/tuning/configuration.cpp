#include "tuning/configuration.hpp"

#include <algorithm>
#include <clprog/error.hpp>
#include <functional>
#include <utility>

#include "common/c_lexer.hpp"
#include "core/concat.hpp"
#include "core/text.hpp"

namespace clprog {

using namespace detail;

namespace {

constexpr std::size_t max_configurations = 100'000;

// A macro's name goes into the build options, where any other text could inject options.
bool is_identifier(const std::string& name) {
    common::Lexer lexer(name);
    const auto line = lexer.next_line();
    return line && line->lexemes.size() == 1 && line->lexemes[0].kind == common::Lexeme::Kind::Identifier &&
           line->lexemes[0].text == name;
}

/// Each of the configurations, once with each of the values.
template <class Values, class Set>
std::vector<Configuration> multiplied(const std::vector<Configuration>& configurations, const Values& values, Set set) {
    if (values.size() > max_configurations / configurations.size()) {
        throw ArgumentError(concat("a TuningSpace may have at most ", max_configurations, " combinations"));
    }
    std::vector<Configuration> result;
    for (const Configuration& configuration : configurations) {
        for (const auto& value : values) set(result.emplace_back(configuration), value);
    }
    return result;
}

}  // namespace

std::vector<Configuration> detail::configurations_in(const TuningSpace& space) {
    std::vector<Configuration> all(1);
    for (const auto& macro : space.macros) {
        const std::string& name = macro.first;
        if (!is_identifier(name)) throw ArgumentError(in_quotes(name) + " cannot be the name of a macro");
        if (macro.second.empty()) throw ArgumentError("the macro " + name + " has no values to try");
        all =
            multiplied(all, macro.second, [&](Configuration& next, std::int64_t value) { next.macros[name] = value; });
    }
    if (!space.work_groups.empty()) {
        all =
            multiplied(all, space.work_groups, [](Configuration& next, const auto& group) { next.work_group = group; });
    }
    if (space.allowed) std::erase_if(all, std::not_fn(space.allowed));
    if (all.empty()) throw ArgumentError("the TuningSpace allows none of its combinations");
    return all;
}

ProgramOptions detail::with_macros(ProgramOptions options, const Configuration& configuration) {
    for (const auto& [name, value] : configuration.macros) options.build_options += concat(" -D", name, "=", value);
    return options;
}

std::int64_t Configuration::operator[](std::string_view macro) const {
    if (const auto found = macros.find(macro); found != macros.end()) return found->second;
    throw ArgumentError("there is no macro " + in_quotes(macro) + " in the configuration " + to_string(*this));
}

Grid Configuration::applied_to(const Grid& grid) const {
    switch (work_group.size()) {
        case 0:
            return grid;
        case 1:
            return grid.local(work_group[0]);
        case 2:
            return grid.local(work_group[0], work_group[1]);
        case 3:
            return grid.local(work_group[0], work_group[1], work_group[2]);
        default:
            throw ArgumentError("a work-group has at most three sizes, unlike that of " + to_string(*this));
    }
}

std::string to_string(const Configuration& configuration) {
    std::string text;
    for (const auto& [name, value] : configuration.macros) text += concat(text.empty() ? "" : " ", name, "=", value);
    const char* lead = text.empty() ? "work-group " : ", work-group ";
    for (const std::size_t size : configuration.work_group) text += concat(std::exchange(lead, " x "), size);
    return text;
}

}  // namespace clprog
