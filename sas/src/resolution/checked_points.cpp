#include "resolution/checked_points.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <cmath>
#include <initializer_list>
#include <numbers>

#include "limits.hpp"

namespace clprog::sas::detail {
namespace {

using List = std::vector<double>;

void check_resolution(std::size_t count, std::initializer_list<std::pair<const char*, List*>> lists) {
    bool any = false;
    for (const auto& [name, values] : lists) {
        if (!values->empty()) spread_over(count, name, *values);
        any = any || std::ranges::any_of(*values, [](double value) { return value > 0; });
    }
    for (const auto& list : lists) list.second->resize(any ? count : 0);
}

void check(Curve& curve) {
    check_values("q", curve.q);
    check_resolution(curve.q.size(),
                     {{"dq", &curve.dq}, {"slit_length", &curve.slit_length}, {"slit_width", &curve.slit_width}});
    // Beside a profile, dq is only its unit.
    for (std::size_t point = 0; point < curve.dq.size() && curve.resolution_profile.empty(); ++point) {
        if (curve.dq[point] > 0 && curve.slit_length[point] + curve.slit_width[point] > 0) {
            throw InputError(
                fmt::format("point {} has both a pinhole width dq and a slit; give one or the other", point));
        }
    }
}

void check(Pattern& pattern) {
    check_values("qx", pattern.qx, true);
    check_values("qy", pattern.qy, true);
    if (pattern.qx.size() != pattern.qy.size()) {
        throw InputError(fmt::format("qx has {} values but qy has {}", pattern.qx.size(), pattern.qy.size()));
    }
    check_resolution(pattern.qx.size(),
                     {{"dq_parallel", &pattern.dq_parallel}, {"dq_perpendicular", &pattern.dq_perpendicular}});
}

void check(SpinEcho& points) {
    check_values("spin_echo_length", points.length);
    spread_over(points.length.size(), "wavelength", points.wavelength);
    if (std::ranges::count(points.wavelength, 0.0) > 0) throw InputError("SESANS needs a wavelength above zero");
    if (!(points.acceptance > 0 && points.acceptance <= std::numbers::pi)) {
        throw InputError(fmt::format("acceptance is {}, but must be a half-angle in radians", points.acceptance));
    }
}

}  // namespace

void check_values(std::string_view name, const std::vector<double>& values, bool may_be_negative) {
    if (values.size() > limits::points) {
        throw InputError(fmt::format("{} has {} values; the limit is {}", name, values.size(), limits::points));
    }
    for (std::size_t point = 0; point < values.size(); ++point) {
        const double value = values[point];
        if (std::abs(value) <= largest_value && (may_be_negative || value >= 0)) continue;
        throw InputError(fmt::format("{}[{}] is {}, but must be a number from {:g} to {:g}", name, point, value,
                                     may_be_negative ? -largest_value : 0, largest_value));
    }
}

void spread_over(std::size_t count, std::string_view name, std::vector<double>& values) {
    check_values(name, values);
    if (values.size() == count) return;
    if (values.size() > 1) throw InputError(fmt::format("{} has {} values for {} points", name, values.size(), count));
    values = std::vector<double>(count, values.empty() ? 0 : values[0]);
}

Points checked(Points points) {
    std::visit([](auto& kind) { check(kind); }, points);
    return points;
}

}  // namespace clprog::sas::detail
