#include "declarations/specimen.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clprog::sas::detail {
namespace {

// `shift` lies between -1 and 1. A whole number that is not known to be continuous stays whole, since it may be a count
// or a switch.
double shifted(const ParameterSpec& spec, double value, double shift) {
    const ParameterInfo& info = spec.info;
    if (info.kind == ParameterKind::Sld) return value + 2 * shift;
    if (!info.choices.empty()) return std::floor((1 + shift) / 2 * static_cast<double>(info.choices.size()));
    if (spec.stretch || value != std::floor(value)) return value != 0 ? value * (1 + shift / 4) : std::abs(shift) / 4;
    if (std::abs(value) < 2) return value + std::copysign(std::round(std::abs(shift)), value);
    return value + std::round(shift * std::max(std::abs(value) / 4, 1.0));
}

}  // namespace

Specimen::Specimen(const Definition& model, unsigned number) : model_(&model) {
    for (const ParameterEntry& entry : model.entries) {
        const ParameterInfo& info = entry.info;
        // Irrational steps spread each entry's shifts evenly over a few specimens, and keep different entries apart.
        const double shift = 2 * std::fmod(0.754878 * static_cast<double>(values_.size()) + 0.381966 * number, 1.0) - 1;
        const double value =
            number == 0 ? info.default_value : shifted(model.specs[entry.spec], info.default_value, shift);
        values_.push_back(std::clamp(value, info.low, info.high));
    }
}

Specimen Specimen::with(std::size_t entry, double value) const {
    Specimen changed = *this;
    changed.values_[entry] = value;
    return changed;
}

Specimen Specimen::nudged(std::size_t entry) const {
    const ParameterInfo& info = model_->entries[entry].info;
    const double value = values_[entry];
    const double step = value == std::floor(value) ? std::max(std::round(std::abs(value) / 10), 1.0) : value / 10;
    return with(entry, std::clamp(value + step <= info.high ? value + step : value - step, info.low, info.high));
}

bool Specimen::uses(std::size_t entry) const {
    const ParameterEntry& place = model_->entries[entry];
    const auto control = model_->specs[place.spec].length_control;
    return !control || static_cast<double>(place.place) < values_[model_->specs[*control].first_entry];
}

double Specimen::largest(const Formula& formula, const Specimen& other) const {
    std::vector<Interval> ranges(model_->specs.size());
    for (std::size_t entry = 0; entry < values_.size(); ++entry) {
        if (!uses(entry)) continue;
        Interval& range = ranges[model_->entries[entry].spec];
        range.low += std::min(values_[entry], other.values_[entry]);
        range.high += std::max(values_[entry], other.values_[entry]);
    }
    return formula.bound(ranges).high;
}

double Specimen::length() const {
    double length = model_->extent ? value_of(*model_->extent) : 0;
    for (const std::size_t entry : model_->sizes) {
        if (!model_->extent && uses(entry)) length += 2 * std::abs(values_[entry]);
    }
    return std::isnormal(length) && length > 0 ? length : 100;
}

std::string Specimen::description() const {
    std::string text;
    for (std::size_t entry = 0; entry < values_.size(); ++entry) {
        const ParameterInfo& info = model_->entries[entry].info;
        if (values_[entry] == info.default_value || info.kind == ParameterKind::Angle || !uses(entry)) continue;
        text += fmt::format("{}{}={:.4g}", text.empty() ? "" : " ", info.name, values_[entry]);
    }
    return text.empty() ? "the defaults" : text;
}

}  // namespace clprog::sas::detail
