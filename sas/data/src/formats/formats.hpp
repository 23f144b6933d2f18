// The readers. One that returns an optional gives nothing for a text that is not in its format.
#pragma once

#include "measurement.hpp"
#include "text/text.hpp"

#include <optional>

namespace clprog::sas::data {

/// Columns under any header, which covers NIST's 1D and 2D files.
std::vector<Measurement> read_columns(Lines lines);

std::optional<Measurement> read_isis(Lines lines);
std::optional<Measurement> read_pdh(Lines lines);
std::optional<Measurement> read_sesans(Lines lines);

std::vector<Measurement> read_cansas_xml(std::string_view text);
std::vector<Measurement> read_nxcansas(std::string_view bytes);

}  // namespace clprog::sas::data
