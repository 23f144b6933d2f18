#include "plot/axis_range.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace clsas {
namespace {

std::string short_range_ticks(double low, double high) {
    std::string ticks;
    const double decade = std::pow(10, std::floor(std::log10(low)));
    const auto steps = high < 10 * low ? std::vector{1.0, 1.5, 2.0, 3.0, 5.0, 7.0} : std::vector{1.0, 2.0, 5.0};
    for (const double step : steps) {
        for (const double power : {1, 10, 100}) ticks += fmt::format("{:e},", step * power * decade);
    }
    ticks.pop_back();
    return ticks;
}

}  // namespace

AxisRange::AxisRange(std::vector<double> values, bool want_logarithmic, double margin) {
    std::erase_if(values, [](double value) { return !std::isfinite(value); });
    if (values.empty()) values = {0};
    const auto positive = std::ranges::count_if(values, [](double value) { return value > 0; });
    logarithmic = want_logarithmic && 2 * positive > std::ssize(values);
    if (logarithmic) {
        std::erase_if(values, [](double value) { return value <= 0; });
        for (double& value : values) value = std::log10(value);
    }
    const auto [least, most] = std::ranges::minmax(values);
    const double size = logarithmic || least == 0 ? 1 : std::abs(least);
    const double pad = most - least > (least == 0 ? 0 : 1e-7 * size) ? margin * (most - least) : size / 10;
    low = logarithmic ? std::pow(10, least - pad) : least - pad;
    high = logarithmic ? std::pow(10, most + pad) : most + pad;
}

std::string AxisRange::commands(std::string_view axis) const {
    std::string text = fmt::format("set {0}range [{1:.12e}:{2:.12e}]\nset format {0} '%.7g'\n", axis, low, high);
    if (logarithmic) text += fmt::format("set logscale {0}\nset format {0} '%g'\n", axis);
    // A short logarithmic axis would have a single label, or none.
    if (logarithmic && high < 100 * low) text += fmt::format("set {}tics ({})\n", axis, short_range_ticks(low, high));
    return text;
}

std::string AxisRange::commands(std::string_view axis, double count) const {
    return commands(axis) + fmt::format("set {}tics {:e}\n", axis, round_step_below(1.5 * (high - low) / count));
}

double round_step_below(double limit) {
    const double decade = std::pow(10, std::floor(std::log10(limit)));
    if (limit > 5 * decade) return 5 * decade;
    return limit > 2 * decade ? 2 * decade : decade;
}

double residual_limit(std::vector<double> residuals, double share) {
    std::erase_if(residuals, [](double value) { return !std::isfinite(value) || value == 0; });
    if (residuals.empty()) return 1;
    for (double& value : residuals) value = std::abs(value);
    std::ranges::sort(residuals);
    return 1.1 * residuals[static_cast<std::size_t>(share * static_cast<double>(residuals.size() - 1))];
}

std::string_view residual_label(const Trace& trace) {
    return trace.data.error.empty() ? "data − model" : "(data − model) / σ";
}

}  // namespace clsas
