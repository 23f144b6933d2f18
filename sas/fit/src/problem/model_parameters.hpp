#pragma once

#include <clprog/sas/model.hpp>
#include <clprog/sas/parameters.hpp>
#include <map>
#include <string>

namespace clprog::sas::fitting {

/// What a parameter stands for. This decides where a search looks for it, and how far one step may move it.
enum class Role {
    Scale,
    Background,
    Length,
    Width,      ///< of a distribution of sizes, relative to their mean
    Jitter,     ///< the width of a distribution of angles, in degrees
    Alignment,  ///< the κ of an orientation law
    Angle,
    Sld,
    Wavenumber,
    Intensity,
    Factor,   ///< multiplies a part of the intensity
    Integer,  ///< a count, such as `n_shells`
    Choice,   ///< a word, or a setting of the evaluation such as `radius_pd_n`; it cannot be fitted
    Other,
};

struct ModelParameter {
    ParameterInfo info{};
    Role role = Role::Other;
};

using ModelParameters = std::map<std::string, ModelParameter, std::less<>>;

/// All of the model's parameters by name, with the `_pd`, `_pd_n`, `_pd_nsigma` and `_pd_type` of the dispersible ones.
[[nodiscard]] ModelParameters model_parameters(const Model& model);

/// Throws InputError for a number outside the limits, or a word that is not among the choices. The evaluator checks the
/// same later, but by then the place in the problem file is no longer known.
void check_value(const ModelParameter& parameter, const Value& value);

}  // namespace clprog::sas::fitting
