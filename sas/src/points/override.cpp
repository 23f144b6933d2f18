// Replaces the resolution of points with the one that the user chose.
#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>
#include <clprog/sas/point_values.hpp>
#include <cmath>

namespace clprog::sas {
namespace {

using Numbers = std::vector<double>;

bool has(const PointValues& values, std::string_view name) {
    return std::ranges::count(values, name, &PointValues::value_type::first) > 0;
}

bool is_resolution(const PointValues::value_type& value) {
    return std::ranges::find(point_fields, value.first, &PointField::name)->role == PointField::Role::Resolution;
}

PointValue value_of(double number) { return number; }
PointValue value_of(const Profile& profile) { return std::vector{profile}; }
PointValue value_of(Transmission kind) { return std::string(transmission_names.at(static_cast<std::size_t>(kind))); }

PointValues chosen_values(const ResolutionOverride& resolution) {
    PointValues values;
    for_each_option(resolution, [&](const PointField& field, const auto& option) {
        if (option) values.emplace_back(field.name, value_of(*option));
    });
    if (resolution.dq && resolution.dq_over_q) throw InputError("give only one of dq and dq_over_q");
    if (resolution.dq_over_q) values.emplace_back("dq", *resolution.dq_over_q);
    return values;
}

void check_conflicts(const ResolutionOverride& resolution, const PointValues& chosen) {
    for (const PointField& field : point_fields) {
        if (has(chosen, field.name) && has(chosen, field.excludes)) {
            throw InputError(fmt::format("give only one of {} and {}", field.excludes, field.name));
        }
    }
    if (resolution.none && std::ranges::any_of(chosen, is_resolution)) {
        throw InputError("give only one of a resolution and none");
    }
    if (resolution.profile_in_dq && (!resolution.resolution_profile || has(chosen, "dq"))) {
        throw InputError("profile_in_dq needs a resolution profile, and takes the place of dq and dq_over_q");
    }
}

// One pinhole width serves a curve, and both directions of a pattern.
void spread_pinhole(const Points& points, bool is_relative, PointValues& chosen) {
    const auto dq = std::ranges::find(chosen, "dq", &PointValues::value_type::first);
    if (dq == chosen.end()) return;
    const auto* curve = std::get_if<Curve>(&points);
    const auto* pattern = std::get_if<Pattern>(&points);
    Numbers widths(point_count(points), std::get<double>(dq->second));
    for (std::size_t i = 0; is_relative && i < widths.size(); ++i) {
        if (curve != nullptr) widths[i] *= curve->q[i];
        if (pattern != nullptr) widths[i] *= std::hypot(pattern->qx[i], pattern->qy.at(i));
    }
    *dq = {pattern != nullptr ? "dq_parallel" : "dq", widths};
    if (pattern != nullptr) chosen.emplace_back("dq_perpendicular", std::move(widths));
}

}  // namespace

void override_resolution(Points& points, const ResolutionOverride& resolution) {
    PointValues chosen = chosen_values(resolution);
    check_conflicts(resolution, chosen);
    if (chosen.empty() && !resolution.none) return;
    const auto* curve = std::get_if<Curve>(&points);
    if (resolution.profile_in_dq && curve != nullptr) {
        if (std::ranges::none_of(curve->dq, [](double dq) { return dq > 0; })) {
            throw InputError("the profile is to be in units of dq, but the data have no dq");
        }
        chosen.emplace_back("dq", curve->dq);
    } else {
        spread_pinhole(points, resolution.dq_over_q.has_value(), chosen);
    }

    PointValues values = to_values(points);
    const bool replaces_resolution = resolution.none || std::ranges::any_of(chosen, is_resolution);
    std::erase_if(
        values, [&](const auto& old) { return has(chosen, old.first) || (replaces_resolution && is_resolution(old)); });
    values.insert(values.end(), chosen.begin(), chosen.end());
    points = to_points(std::move(values));
}

}  // namespace clprog::sas
