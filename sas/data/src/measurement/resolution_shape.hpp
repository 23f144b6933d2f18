#pragma once

#include <clprog/sas/points.hpp>

#include <optional>
#include <string_view>

namespace clprog::sas::data {

/// The resolution function that NXcanSAS's `resolutions_description` names, with offsets in units of dq.
/// Nothing for a Gaussian. Refuses a shape that dq does not determine.
std::optional<Profile> resolution_profile(std::string_view shape);

}  // namespace clprog::sas::data
