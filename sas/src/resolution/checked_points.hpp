#pragma once

#include <clprog/sas/points.hpp>
#include <cstddef>

namespace clprog::sas::detail {

/// The points with one value for each in every list, or with no resolution lists if all their values are zero.
/// Throws InputError.
[[nodiscard]] Points checked(Points points);

[[nodiscard]] std::size_t size_of(const Points& points);

}  // namespace clprog::sas::detail
