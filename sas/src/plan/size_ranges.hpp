#pragma once

#include <optional>
#include <vector>

#include "model/expression.hpp"
#include "model/parameter_set.hpp"

namespace clprog::sas::detail {

/// The range that each parameter of one model covers in one set, over which its formulae are bounded.
class SizeRanges {
public:
    /// `range_of(size, dispersity, value)` gives the range of each of the model's sizes that is in use and dispersed.
    template <class RangeOf>
    void assign(const Component& component, const ParameterSet& set, RangeOf range_of) {
        const Definition& model = *component.model;
        ranges_.assign(model.specs.size(), {});
        std::size_t size = 0;
        for (std::size_t index = 0; index < model.entries.size(); ++index) {
            const ParameterEntry& entry = model.entries[index];
            const bool is_size = size < model.sizes.size() && model.sizes[size] == index;
            if (is_size) ++size;
            if (const auto control = model.specs[entry.spec].length_control) {
                const double in_use = set[component.entries[model.specs[*control].first_entry]];
                if (static_cast<double>(entry.place) >= in_use) continue;
            }
            const double value = set[component.entries[index]];
            const Dispersity* dispersity = is_size ? set.dispersity(component.entries[index]) : nullptr;
            const Interval range =
                dispersity != nullptr ? range_of(size - 1, *dispersity, value) : Interval{value, value};
            ranges_[entry.spec].low += range.low;
            ranges_[entry.spec].high += range.high;
        }
    }

    /// The range of a spec. That of a vector is the sum over its entries in use.
    [[nodiscard]] Interval& operator[](std::size_t spec) { return ranges_[spec]; }

    [[nodiscard]] Interval bound(const Formula& formula) const { return formula.bound(ranges_); }

    /// The most that a formula reaches, and never below 0. Throws InputError if it has no value.
    [[nodiscard]] double most(const std::optional<Formula>& formula, double fallback) const;

    /// The model's extent. If it declares none, this is a guess: that each size is a radius, and that they add up.
    [[nodiscard]] double extent(const Definition& model) const;

private:
    std::vector<Interval> ranges_;
};

}  // namespace clprog::sas::detail
