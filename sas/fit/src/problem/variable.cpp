#include "problem/variable.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <cmath>
#include <numeric>

namespace clprog::sas::fitting {
namespace {

Role role_of(std::string_view name) {
    if (name == "scale") return Role::Scale;
    return name == "background" ? Role::Background : Role::Shape;
}

double usual_start(const Model& model, const ParameterInfo& info, std::string_view name) {
    if (!name.ends_with("_pd") || info.default_value != 0) return info.default_value;
    // The intensity is even in a width, so a fit could not leave its default of 0.
    name.remove_suffix(3);
    return model.parameter(name).kind == ParameterKind::Angle ? 10 : 0.1;
}

double point_within(double low, double high, double outside) {
    if (!std::isfinite(low) || !std::isfinite(high)) return std::clamp(outside, low, high);
    return low > 0 ? std::sqrt(low * high) : std::midpoint(low, high);
}

double typical_size(const Variable& variable, const ParameterInfo& info) {
    if (variable.is_angle) return 100;
    if (info.kind == ParameterKind::Sld || info.kind == ParameterKind::Magnetic) return 10;
    for (const double size : {variable.start, variable.high - variable.low, info.default_value}) {
        if (std::isnormal(size)) return std::abs(size);
    }
    return 1;
}

Variable make_variable(const Model& model, const Parameters& values, const FreeParameter& free) {
    const std::string& name = free.name;
    if (name.ends_with("_pd_type")) throw InputError(fmt::format("{} is a choice, and cannot be fitted", name));
    const ParameterInfo info = model.parameter(name);
    if (!info.choices.empty() || name.ends_with("_pd_n")) {
        throw InputError(fmt::format("{} takes only whole values, and cannot be fitted", name));
    }
    Variable variable{.name = name,
                      .role = role_of(name),
                      .low = std::isinf(free.low) && free.low < 0 ? info.low : free.low,
                      .high = std::isinf(free.high) && free.high > 0 ? info.high : free.high,
                      .is_angle = info.units.starts_with("deg") && !name.ends_with("_pd")};
    const double low = variable.low;
    const double high = variable.high;
    if (!(low < high)) throw InputError(fmt::format("the bounds of {}, {} to {}, leave no room", name, low, high));
    if (low < info.low || high > info.high) {
        throw InputError(fmt::format("the bounds of {}, {} to {}, go beyond its limits, {} to {}", name, low, high,
                                     info.low, info.high));
    }

    const bool given = values.contains(name);
    variable.start = given ? number_or_default(info, values) : usual_start(model, info, name);
    if (variable.start < low || variable.start > high) {
        if (given) {
            throw InputError(
                fmt::format("{} starts at {}, outside its bounds, {} to {}", name, variable.start, low, high));
        }
        variable.start = point_within(low, high, variable.start);
    }
    variable.magnitude = typical_size(variable, info);
    return variable;
}

}  // namespace

double number_or_default(const ParameterInfo& info, const Parameters& values) {
    const auto given = values.find(info.name);
    if (given == values.end()) return info.default_value;
    const auto* number = std::get_if<double>(&given->second);
    if (number == nullptr || !std::isfinite(*number)) {
        throw InputError(fmt::format("{} must be a finite number in this fit", info.name));
    }
    if (*number < info.low || *number > info.high) {
        throw InputError(
            fmt::format("{} is {}, outside its limits, {} to {}", info.name, *number, info.low, info.high));
    }
    return *number;
}

std::vector<Variable> make_variables(const Model& model, const Parameters& values,
                                     const std::vector<FreeParameter>& free) {
    if (free.empty()) throw InputError("a fit needs at least one free parameter");
    std::vector<Variable> variables;
    for (const auto& parameter : free) {
        if (std::ranges::count(variables, parameter.name, &Variable::name) > 0) {
            throw InputError(fmt::format("{} is made free twice", parameter.name));
        }
        variables.push_back(make_variable(model, values, parameter));
    }
    return variables;
}

}  // namespace clprog::sas::fitting
