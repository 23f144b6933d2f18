#pragma once

#include <clprog/sas/model.hpp>
#include <clprog/sas/parameters.hpp>
#include <map>
#include <string>

namespace clprog::sas::fitting {

/// What kind of thing a parameter is, as far as that says where to look for it.
enum class Nature {
    Scale,
    Background,
    Length,
    Width,      ///< of a distribution of sizes, relative to their mean
    Jitter,     ///< the same of an angle, in degrees
    Alignment,  ///< the κ of an orientation law
    Angle,
    Sld,
    Wavenumber,
    Intensity,
    Factor,  ///< multiplies a part of the intensity
    Whole,
    Choice,  ///< a word, or a number that only steers the evaluation
    Other,
};

struct ModelParameter {
    ParameterInfo info{};
    Nature nature = Nature::Other;
};

using ModelParameters = std::map<std::string, ModelParameter, std::less<>>;

/// Every name that the model takes a value by, those of dispersity included.
[[nodiscard]] ModelParameters model_parameters(const Model& model);

/// Throws InputError for a number beyond the limits, or a word that is not among the choices. The evaluator would too,
/// but only this can be traced to a line of a problem file.
void check_value(const ModelParameter& parameter, const Value& value);

}  // namespace clprog::sas::fitting
