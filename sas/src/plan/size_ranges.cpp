#include "plan/size_ranges.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <cmath>

namespace clprog::sas::detail {

double SizeRanges::most(const std::optional<Formula>& formula, double fallback) const {
    if (!formula) return fallback;
    const double high = bound(*formula).high;
    if (std::isnan(high)) throw InputError(fmt::format("the model's formula '{}' has no value here", formula->text()));
    return std::max(high, 0.0);
}

double SizeRanges::extent(const Definition& model) const {
    if (model.extent) return most(model.extent, 0);
    double sum = 0;
    for (std::size_t spec = 0; spec < ranges_.size(); ++spec) {
        if (model.specs[spec].info.kind == ParameterKind::Size) sum += std::max(ranges_[spec].high, 0.0);
    }
    return 2 * sum;
}

}  // namespace clprog::sas::detail
