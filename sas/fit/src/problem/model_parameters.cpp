#include "problem/model_parameters.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <cmath>

#include "common/text.hpp"
#include "model/parameter_set.hpp"

namespace clprog::sas::fitting {
namespace {

Nature nature_of(const ParameterInfo& info) {
    if (info.name == "scale") return Nature::Scale;
    if (info.name == "background") return Nature::Background;
    if (!info.choices.empty()) return Nature::Choice;
    if (info.name.ends_with("orientation_kappa")) return Nature::Alignment;
    if (info.whole) return Nature::Whole;
    if (info.units.starts_with("deg")) return Nature::Angle;
    if (info.units == "1e-6/Ang^2") return Nature::Sld;
    // sasmodels gives some ratios the unit of a length. No true length has a default smaller than an atom.
    if (info.units == "Ang" && info.default_value > 1) return Nature::Length;
    if (info.units == "1/Ang") return Nature::Wavenumber;
    if (info.units == "1/cm" || info.units == "cm^-1") return Nature::Intensity;
    return info.name.ends_with("_scale") ? Nature::Factor : Nature::Other;
}

}  // namespace

ModelParameters model_parameters(const Model& model) {
    ModelParameters parameters;
    const auto add = [&](const ParameterInfo& info, Nature nature) { parameters[info.name] = {info, nature}; };
    for (const ParameterInfo& info : model.parameters()) {
        add(info, nature_of(info));
        if (!info.dispersible) continue;
        add(model.parameter(info.name + "_pd"), info.kind == ParameterKind::Angle ? Nature::Jitter : Nature::Width);
        add(model.parameter(info.name + "_pd_nsigma"), Nature::Other);
        add(model.parameter(info.name + "_pd_n"), Nature::Choice);
        add({.name = info.name + "_pd_type", .choices = detail::shape_names()}, Nature::Choice);
    }
    for (const ParameterInfo& info : model.extra_parameters()) add(info, nature_of(info));
    return parameters;
}

void check_value(const ModelParameter& parameter, const Value& value) {
    const ParameterInfo& info = parameter.info;
    if (const auto* number = std::get_if<double>(&value)) {
        if (std::isfinite(*number) && *number >= info.low && *number <= info.high) return;
        throw InputError(
            fmt::format("{} = {} is outside its limits, {} to {}", info.name, *number, info.low, info.high));
    }
    const auto* word = std::get_if<std::string>(&value);
    if (word == nullptr || std::ranges::count(info.choices, *word) > 0) return;
    if (info.choices.empty()) throw InputError(fmt::format("{} must be a number, not '{}'", info.name, *word));
    throw InputError(fmt::format("{} must be one of {}{}", info.name, fmt::join(info.choices, ", "),
                                 common::suggestion(*word, info.choices)));
}

}  // namespace clprog::sas::fitting
