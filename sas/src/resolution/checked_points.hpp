#pragma once

#include <clprog/sas/points.hpp>
#include <cstddef>
#include <string_view>

namespace clprog::sas::detail {

/// The points with one value for each in every list, or with no resolution lists if all their values are zero.
/// Throws InputError.
[[nodiscard]] Points checked(Points points);

// For a kind of resolution to check its own members with. Both throw InputError.

/// Far beyond any instrument, and small enough to square in single precision.
constexpr double largest_value = 1e12;

void check_values(std::string_view name, const std::vector<double>& values, bool may_be_negative = false);

/// Checks a list that has no value, one for all points, or one for each, and gives it one for each.
void spread_over(std::size_t count, std::string_view name, std::vector<double>& values);

}  // namespace clprog::sas::detail
