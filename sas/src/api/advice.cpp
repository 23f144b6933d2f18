#include <fmt/format.h>

#include <clprog/sas/advice.hpp>

#include "model/parameter_set.hpp"

namespace clprog::sas {

using namespace detail;

namespace {

constexpr double widest_likely = 2;  // relative width

void advise_on_widths(const Expression& expression, const ParameterSet& set, std::vector<std::string>& advice) {
    const std::vector<ParameterInfo>& parameters = expression.parameters();
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const Dispersity* dispersity = set.dispersity(index);
        if (dispersity == nullptr || parameters[index].kind != ParameterKind::Size) continue;
        if (dispersity->table != nullptr || dispersity->width < widest_likely) continue;
        advice.push_back(fmt::format("{0}_pd = {1:g} is a width of {1:g} times {0}; for {1:g}%, write {0}_pd={2:g}",
                                     parameters[index].name, dispersity->width, dispersity->width / 100));
    }
}

// A scale below 1 with the default volume fraction suggests that one was typed in place of the other.
void advise_on_scale(const Expression& expression, const Parameters& given, const ParameterSet& set,
                     std::vector<std::string>& advice) {
    const std::vector<Component>& components = expression.components();
    if (components.size() != 2 || !components[1].particles) return;
    const std::size_t fraction = components[1].entries[1];
    const std::string& name = expression.parameters()[fraction].name;
    const double scale = set[Expression::scale];
    if (scale <= 0 || scale >= 1 || given.contains(name)) return;
    advice.push_back(
        fmt::format("with a structure factor, the volume fraction is {0} (now {1:g}), and scale only "
                    "multiplies the result; set {0} and leave scale at 1",
                    name, set[fraction]));
}

}  // namespace

std::vector<std::string> advice(const Model& model, const Parameters& parameters) {
    const Expression& expression = expression_of(model);
    const ParameterSet set(expression, parameters);
    std::vector<std::string> found;
    advise_on_widths(expression, set, found);
    advise_on_scale(expression, parameters, set, found);
    return found;
}

}  // namespace clprog::sas
