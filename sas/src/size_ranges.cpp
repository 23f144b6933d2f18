#include "size_ranges.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <cmath>

namespace clprog::sas::detail {

SizeRanges::SizeRanges(const Expression& expression, const Component& component, const Settings& settings,
                       Distributions& distributions)
    : sizes_(component.model->sizes.size()), rows_(component.model->rows.size()) {
    const Definition& model = *component.model;
    std::size_t size = 0;
    for (std::size_t index = 0; index < model.slots.size(); ++index) {
        const Slot& slot = model.slots[index];
        const std::size_t parameter = component.slots[index];
        Distribution* distribution = size < sizes_.size() && model.sizes[size] == index ? &sizes_[size++] : nullptr;
        if (const auto control = model.rows[slot.row].length_control) {
            const double in_use = settings[component.slots[model.rows[*control].first_slot]];
            if (static_cast<double>(slot.entry) >= in_use) continue;
        }
        Interval range{settings[parameter], settings[parameter]};
        if (const Spread* spread = distribution != nullptr ? settings.spread(parameter) : nullptr) {
            *distribution = distributions.get(*spread, expression.parameters()[parameter], settings[parameter], 0);
            range = distribution->range();
        }
        rows_[slot.row].low += range.low;
        rows_[slot.row].high += range.high;
    }
}

double SizeRanges::most(const std::optional<Formula>& formula, double fallback) const {
    if (!formula) return fallback;
    const double high = bound(*formula).high;
    if (std::isnan(high)) throw InputError(fmt::format("the model's formula '{}' has no value here", formula->text()));
    return std::max(high, 0.0);
}

Detail detail_of(const Expression& expression, const Settings& settings, Distributions& distributions) {
    Detail detail;
    const auto extent_of = [&](std::size_t index, std::optional<double> radius) {
        const Component& component = expression.components()[index];
        SizeRanges ranges(expression, component, settings, distributions);
        if (radius) ranges.set_row(0, {*radius, *radius});
        const double extent = ranges.most(component.model->extent, 0);
        detail.bounded = detail.bounded && component.model->bounded && std::isfinite(extent);
        return std::isfinite(extent) ? extent : 0;
    };
    for (const Term& term : expression.terms()) {
        // The detail of a product is that of its factors together.
        double extent = 0;
        double far_extent = 0;
        for (const Part& part : term.parts) {
            const double form = extent_of(part.form, std::nullopt);
            extent += form;
            far_extent += form;
            if (!part.structure) continue;
            // The effective radius is found on the device; few are above half the particle's extent.
            const bool from_form = settings.value_or(part.radius_effective_mode, 0) > 0;
            const double radius = from_form ? form / 2 : settings[expression.components()[*part.structure].slots[0]];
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
