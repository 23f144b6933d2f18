#pragma once

#include <clprog/sas/fit.hpp>
#include <string>
#include <vector>

namespace clprog::sas::fitting {

/// The intensity is linear in scale and background, so they are applied on the host and cost no evaluations.
enum class Role { Scale, Background, Shape };

/// A free parameter, with its bounds and start settled.
struct Variable {
    std::string name{};
    Role role = Role::Shape;
    double start = 0;
    double low = 0;
    double high = 0;
    double magnitude = 1;  ///< a typical size, for when the value itself is near 0; positive
    bool is_angle = false;
};

/// Throws InputError for a parameter that cannot be fitted, or bounds that make no sense.
[[nodiscard]] std::vector<Variable> make_variables(const Model& model, const Parameters& values,
                                                   const std::vector<FreeParameter>& free);

/// The number given for a parameter, or else its default. Throws InputError for a word or a table.
[[nodiscard]] double number_or_default(const ParameterInfo& info, const Parameters& values);

}  // namespace clprog::sas::fitting
