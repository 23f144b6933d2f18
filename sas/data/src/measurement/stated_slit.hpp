// A slit that a file states outside its columns, as a header or a description of the detector does.
#pragma once

#include "measurement/measurement.hpp"

#include <optional>
#include <string_view>

namespace clprog::sas::data {

/// Whether the text calls data desmeared or smeared; nothing if it does neither.
std::optional<bool> says_desmeared(std::string_view text);

/// Gives the slit to a curve that has no column for one. A slit that is not in units of q only gets a notice.
void add_stated_slit(const StatedSlit& length, const std::optional<StatedSlit>& width, Measurement& measurement);

/// The same for canSAS's SASdetector/slit_length, which holds for a whole entry. So it is left off a curve that has a
/// resolution of its own, or that `description` calls desmeared.
void add_detector_slit(double length, const std::string& unit, std::string_view description, Measurement& measurement);

}  // namespace clprog::sas::data
