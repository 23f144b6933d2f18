// Values that are valid, but unlikely to do what the user means.
#include <fmt/format.h>

#include <clprog/sas/evaluator.hpp>

#include "evaluation/engine.hpp"

namespace clprog::sas {

using namespace detail;

namespace {

constexpr double widest_likely = 2;  // relative width

void advise_on_widths(const Engine& engine, const ParameterSet& set, std::vector<std::string>& advice) {
    const std::vector<ParameterInfo>& parameters = engine.expression.parameters();
    for (std::size_t index = 0; index < parameters.size(); ++index) {
        const Spread* spread = set.spread(index);
        if (spread == nullptr) continue;
        const ParameterInfo& info = parameters[index];
        if (info.kind == ParameterKind::Angle && !engine.is_pattern()) {
            advice.push_back(fmt::format(
                "{}_pd has no effect on a curve, which is averaged over all orientations; it needs a 2D pattern",
                info.name));
        } else if (info.kind == ParameterKind::Size && spread->table == nullptr && spread->width >= widest_likely) {
            advice.push_back(fmt::format("{0}_pd = {1:g} is a width of {1:g} times {0}; for {1:g}%, write {0}_pd={2:g}",
                                         info.name, spread->width, spread->width / 100));
        }
    }
}

void advise_on_structure(const Expression& expression, const Scatterer& scatterer, const Parameters& given,
                         const ParameterSet& set, std::vector<std::string>& advice) {
    const std::vector<std::size_t>& entries = expression.components()[*scatterer.structure].entries;
    const auto name_of = [&](std::size_t parameter) { return expression.parameters()[parameter].name; };
    if (given.contains(name_of(entries[0])) && set.value_or(scatterer.radius_effective_mode, 0) > 0) {
        advice.push_back(
            fmt::format("{} has no effect, since S takes its radius from the particles; add {}=0 to use it",
                        name_of(entries[0]), name_of(*scatterer.radius_effective_mode)));
    }
    // A scale below 1 with the default volume fraction is the sign of one typed in place of the other.
    const double scale = set[Expression::scale];
    if (expression.components().size() == 2 && scale > 0 && scale < 1 && !given.contains(name_of(entries[1]))) {
        advice.push_back(
            fmt::format("with a structure factor, the volume fraction is {0} (now {1:g}), and scale only "
                        "multiplies the result; set {0} and leave scale at 1",
                        name_of(entries[1]), set[entries[1]]));
    }
}

}  // namespace

std::vector<std::string> Evaluator::advice(const Parameters& parameters) const {
    const ParameterSet set(engine_->expression, parameters);
    std::vector<std::string> advice;
    advise_on_widths(*engine_, set, advice);
    for (const Summand& summand : engine_->expression.summands()) {
        for (const Scatterer& scatterer : summand.scatterers) {
            if (scatterer.structure) advise_on_structure(engine_->expression, scatterer, parameters, set, advice);
        }
    }
    return advice;
}

}  // namespace clprog::sas
