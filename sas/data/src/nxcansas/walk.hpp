#pragma once

#include "measurement/measurement.hpp"

#include <string_view>
#include <vector>

namespace clprog::sas::data {

/// The frames of every SASdata group in an HDF5 file, or of every NXdata group with I and Q if it has no SASdata.
std::vector<Measurement> read_groups(std::string_view bytes);

}  // namespace clprog::sas::data
