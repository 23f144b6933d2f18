#include "plan/size_ranges.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <cmath>

namespace clprog::sas::detail {

SizeRanges::SizeRanges(const Expression& expression, const Component& component, const ParameterSet& settings,
                       Distributions& distributions)
    : sizes_(component.model->sizes.size()), ranges_(component.model->specs.size()) {
    const Definition& model = *component.model;
    std::size_t size = 0;
    for (std::size_t index = 0; index < model.entries.size(); ++index) {
        const ParameterEntry& slot = model.entries[index];
        const std::size_t parameter = component.entries[index];
        Distribution* distribution = size < sizes_.size() && model.sizes[size] == index ? &sizes_[size++] : nullptr;
        if (const auto control = model.specs[slot.spec].length_control) {
            const double in_use = settings[component.entries[model.specs[*control].first_entry]];
            if (static_cast<double>(slot.place) >= in_use) continue;
        }
        Interval range{settings[parameter], settings[parameter]};
        if (const Spread* spread = distribution != nullptr ? settings.spread(parameter) : nullptr) {
            *distribution = distributions.get(*spread, expression.parameters()[parameter], settings[parameter], 0);
            range = distribution->range();
        }
        ranges_[slot.spec].low += range.low;
        ranges_[slot.spec].high += range.high;
    }
}

double SizeRanges::most(const std::optional<Formula>& formula, double fallback) const {
    if (!formula) return fallback;
    const double high = bound(*formula).high;
    if (std::isnan(high)) throw InputError(fmt::format("the model's formula '{}' has no value here", formula->text()));
    return std::max(high, 0.0);
}

LengthScales length_scales_of(const Expression& expression, const ParameterSet& settings,
                              Distributions& distributions) {
    LengthScales detail;
    const auto extent_of = [&](std::size_t index, std::optional<double> radius) {
        const Component& component = expression.components()[index];
        SizeRanges ranges(expression, component, settings, distributions);
        if (radius) ranges.set_range(0, {*radius, *radius});
        const double extent = ranges.most(component.model->extent, 0);
        detail.bounded = detail.bounded && component.model->bounded && std::isfinite(extent);
        return std::isfinite(extent) ? extent : 0;
    };
    for (const Summand& summand : expression.summands()) {
        // The detail of a product is that of its factors together.
        double extent = 0;
        double far_extent = 0;
        for (const Part& part : summand.parts) {
            const double form = extent_of(part.particle, std::nullopt);
            extent += form;
            far_extent += form;
            if (!part.structure) continue;
            // The effective radius is found on the device; few are above half the particle's extent.
            const bool from_form = settings.value_or(part.radius_effective_mode, 0) > 0;
            const double radius = from_form ? form / 2 : settings[expression.components()[*part.structure].entries[0]];
            const double structure = extent_of(*part.structure, radius);
            extent += structure;
            far_extent += std::min(structure, 2 * radius);
        }
        detail.extent = std::max(detail.extent, extent);
        detail.far_extent = std::max(detail.far_extent, far_extent);
    }
    return detail;
}

}  // namespace clprog::sas::detail
