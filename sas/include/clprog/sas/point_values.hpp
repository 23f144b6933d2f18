// Points as values by name, which is how batch lines, problem files and Python hold them.
#pragma once

#include <array>
#include <clprog/sas/points.hpp>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace clprog::sas {

/// In the order of `Transmission`.
inline constexpr std::array<std::string_view, 2> transmission_names{"direct", "total"};

/// Where there could be a list, one number stands for every point.
using PointValue = std::variant<double, std::vector<double>, std::vector<Profile>, std::string>;
using PointValues = std::vector<std::pair<std::string_view, PointValue>>;

/// What a reader of points must look for under one name.
struct PointKey {
    enum class Type { Numbers, Profiles, Word };

    std::string_view name;
    Type type;
    PointField::Role role;
};

/// Each name of `point_fields`, once.
[[nodiscard]] std::span<const PointKey> point_keys();

/// The coordinates decide which kind of points these are. Throws InputError for a value that is missing, or that does
/// not belong to that kind.
[[nodiscard]] Points to_points(PointValues values);

/// The members that are not empty, in the order of `point_fields`.
[[nodiscard]] PointValues to_values(Points points);

[[nodiscard]] std::size_t point_count(const Points& points);

/// The points with these indices, which must all exist. A list with one value for all points stays as it is.
[[nodiscard]] Points select_points(Points points, std::span<const std::size_t> indices);

/// Calls `use(field, option)` for each member of a ResolutionOverride that replaces a field of the points.
void for_each_option(auto& resolution, const auto& use) {
    for (const PointField& field : point_fields) {
        const auto use_if_present = [&]<class Member>(Member option) {
            if constexpr (std::is_member_pointer_v<Member>) use(field, resolution.*option);
        };
        std::visit(use_if_present, field.option);
    }
}

/// Throws InputError for choices that exclude one another, or do not apply to this kind of points.
void override_resolution(Points& points, const ResolutionOverride& resolution);

}  // namespace clprog::sas
