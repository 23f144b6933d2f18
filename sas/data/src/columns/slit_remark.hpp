// A slit that a header or footer states.
#pragma once

#include "measurement/measurement.hpp"
#include "text/text.hpp"

#include <optional>

namespace clprog::sas::data {

/// The SlitLength or SlitWidth that a line gives, as "SlitLength=0.03" and "smeared with a slit length of 0.3 1/nm" do.
std::optional<StatedSlit> slit_in(const Line& line, Quantity size);

}  // namespace clprog::sas::data
