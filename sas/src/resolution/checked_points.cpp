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

// Far beyond any instrument, and small enough to square in single precision.
constexpr double largest_value = 1e12;

void check_values(const char* name, const List& values, bool may_be_negative = false) {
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

void spread_over(std::size_t count, const char* name, List& values) {
    check_values(name, values);
    if (values.size() == count) return;
    if (values.size() > 1) throw InputError(fmt::format("{} has {} values for {} points", name, values.size(), count));
    values = List(count, values.empty() ? 0 : values[0]);
}

void check_resolution(std::size_t count, std::initializer_list<std::pair<const char*, List*>> lists) {
    bool any = false;
    for (const auto& [name, values] : lists) {
        if (!values->empty()) spread_over(count, name, *values);
        any = any || std::ranges::any_of(*values, [](double value) { return value > 0; });
    }
    for (const auto& list : lists) list.second->resize(any ? count : 0);
}

void check_profile(const std::string& name, const Profile& profile) {
    const auto& [offset, weight] = profile;
    if (offset.size() != weight.size()) {
        throw InputError(fmt::format("{} has {} offsets but {} weights", name, offset.size(), weight.size()));
    }
    if (offset.size() < 2 || offset.size() > limits::profile_rows) {
        throw InputError(
            fmt::format("{} has {} rows, but needs from 2 to {}", name, offset.size(), limits::profile_rows));
    }
    check_values((name + ".offset").c_str(), offset, true);
    check_values((name + ".weight").c_str(), weight);
    if (const auto fall = std::ranges::adjacent_find(offset, std::greater_equal()); fall != offset.end()) {
        throw InputError(fmt::format("the offsets of {} must rise, but {} is followed by {}", name, fall[0], fall[1]));
    }
    if (std::ranges::max(weight) == 0) throw InputError(name + " has no positive weight");
}

// `side` is that of the slit, whose place the profiles take.
void check_profiles(const std::string& name, const std::vector<Profile>& profiles, std::size_t count,
                    const char* side_name, const List& side) {
    if (profiles.empty()) return;
    if (profiles.size() != 1 && profiles.size() != count) {
        throw InputError(fmt::format("{} has {} profiles for {} points", name, profiles.size(), count));
    }
    if (std::ranges::any_of(side, [](double value) { return value > 0; })) {
        throw InputError(fmt::format("{} takes the place of {}; give one or the other", name, side_name));
    }
    for (std::size_t k = 0; k < profiles.size(); ++k) {
        check_profile(profiles.size() > 1 ? fmt::format("{}[{}]", name, k) : name, profiles[k]);
    }
}

void check(const MultipleScattering& sample) {
    for (const auto& [name, value] :
         {std::pair{"sample_thickness", sample.sample_thickness}, std::pair{"wavelength", sample.wavelength}}) {
        if (value >= 1 / largest_value && value <= largest_value) continue;
        throw InputError(fmt::format("{} is {}, but multiple scattering needs a number from {:g} to {:g}", name, value,
                                     1 / largest_value, largest_value));
    }
}

void check(Curve& curve) {
    check_values("q", curve.q);
    check_resolution(curve.q.size(),
                     {{"dq", &curve.dq}, {"slit_length", &curve.slit_length}, {"slit_width", &curve.slit_width}});
    check_profiles("resolution_profile", curve.resolution_profile, curve.q.size(), "slit_width", curve.slit_width);
    check_profiles("length_profile", curve.length_profile, curve.q.size(), "slit_length", curve.slit_length);
    if (curve.multiple_scattering) check(*curve.multiple_scattering);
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

Points checked(Points points) {
    std::visit([](auto& kind) { check(kind); }, points);
    return points;
}

std::size_t size_of(const Points& points) {
    if (const auto* curve = std::get_if<Curve>(&points)) return curve->q.size();
    if (const auto* pattern = std::get_if<Pattern>(&points)) return pattern->qx.size();
    return std::get<SpinEcho>(points).length.size();
}

}  // namespace clprog::sas::detail
