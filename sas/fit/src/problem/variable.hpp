#pragma once

#include <clprog/sas/problem.hpp>
#include <string>
#include <vector>

#include "problem/model_parameters.hpp"
#include "problem/numbers.hpp"
#include "problem/visibility.hpp"

namespace clprog::sas::fitting {

/// A free parameter, as the solvers see it.
struct Variable {
    std::string name{};
    Nature nature = Nature::Other;
    double start = 0;  ///< the given one, or else the usual one
    bool has_start = false;
    Prior prior{};
    Range range{};         ///< what the user and the models allow
    Range bounds{};        ///< the same, short of sizes and widths that no data could tell apart
    Range search{};        ///< where starts are spread; finite
    double magnitude = 1;  ///< a typical size, for when the value itself is near 0; positive
    Indices data{};        ///< the data sets that it affects
    /// It reaches the models only through scales and backgrounds, so changing it costs no evaluation.
    bool linear = true;

    [[nodiscard]] bool whole() const { return nature == Nature::Whole; }

    /// Whether the intensity, or a part of it, is proportional to it, so that a step of any length is safe.
    [[nodiscard]] bool is_amplitude() const {
        return linear || nature == Nature::Factor || nature == Nature::Intensity;
    }

    /// Whether it is a size or a quantity of something, for which 0 means none.
    [[nodiscard]] bool is_amount() const { return range.low >= 0 && nature != Nature::Angle; }

    /// The change that counts as large at `value`.
    [[nodiscard]] double unit(double value) const;

    /// What a normal prior adds to chi-squared, and half its second derivative. Both are 0 for other priors.
    [[nodiscard]] double penalty(double value) const { return stiffness() * square(value - prior.mean); }
    [[nodiscard]] double stiffness() const { return prior.kind == PriorKind::Normal ? 1 / square(prior.sd) : 0; }
};

/// Settles the range and the start of a variable that is the value of each of `uses`, which may be none.
/// Throws InputError for a parameter that cannot be fitted, or a range or prior that makes no sense.
[[nodiscard]] Variable make_variable(const std::string& name, const Free& free,
                                     const std::vector<const ModelParameter*>& uses);

/// Sets `bounds`, `search` and `magnitude`, from what the data can see. `slds` spans the models' fixed ones.
void adapt_to_data(Variable& variable, const Visibility& visible, Range slds);

}  // namespace clprog::sas::fitting
