#pragma once

#include <clprog/sas/model.hpp>
#include <clprog/sas/parameters.hpp>
#include <clprog/sas/points.hpp>
#include <string>
#include <vector>

namespace clprog::sas {

/// A value that is valid, but that an evaluation would not use.
struct UnusedValue {
    std::string name{};
    std::string message{};  ///< says why, and gives the cure
    /// True if the result is then not what was asked for, as with a magnetic moment on a curve. False for a value that
    /// only qualifies something that is switched off, such as `radius_pd_type` with no width.
    bool changes_result = false;
};

/// Finds the values of `fixed`, and the names in `varying`, that would have no effect. Only the kind of the points
/// matters, so `Curve{}` will do, and no device is opened. A parameter at its default is not reported, except for
/// `radius_effective`. Throws InputError.
[[nodiscard]] std::vector<UnusedValue> unused_values(const Model& model, const Points& points, const Parameters& fixed,
                                                     const std::vector<std::string>& varying = {});

/// Names each value that is used, but is probably a slip, such as `radius_pd=15` for 15%. Throws InputError.
[[nodiscard]] std::vector<std::string> advice(const Model& model, const Parameters& parameters);

}  // namespace clprog::sas
