#pragma once

#include <optional>
#include <vector>

#include "model/expression.hpp"
#include "model/parameter_set.hpp"
#include "quadrature/distribution.hpp"

namespace clprog::sas::detail {

/// The range that each parameter of one model covers in one set, over which its formulae are bounded.
class SizeRanges {
public:
    /// Throws InputError.
    SizeRanges(const Expression& expression, const Component& component, const ParameterSet& settings,
               Distributions& distributions);

    /// For each of the model's sizes. It has no ladder if the size has one value, or is a vector's unused entry.
    [[nodiscard]] const std::vector<Distribution>& sizes() const { return sizes_; }

    [[nodiscard]] Interval bound(const Formula& formula) const { return formula.bound(ranges_); }

    /// The most that a formula reaches, and never below 0. Throws InputError if it has no value.
    [[nodiscard]] double most(const std::optional<Formula>& formula, double fallback) const;

    void set_range(std::size_t spec, Interval range) { ranges_[spec] = range; }

private:
    std::vector<Distribution> sizes_;
    std::vector<Interval> ranges_;
};

/// How fine the detail of an expression's intensity is.
struct LengthScales {
    double extent = 0;      // the largest that any term declares; 0 if none does
    double far_extent = 0;  // the same at high q, where a structure factor's sharp peaks have died away
    bool bounded = true;    // the intensity has no finer detail than the extent
};

[[nodiscard]] LengthScales length_scales_of(const Expression& expression, const ParameterSet& settings,
                                            Distributions& distributions);

}  // namespace clprog::sas::detail
