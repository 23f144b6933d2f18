#pragma once

#include "measurement/measurement.hpp"

namespace clprog::sas::data {

/// Brings every column to the units of a DataSet. `q_unit` is the user's, which wins over the file's.
/// Returns the unit of q that was assumed, which is empty if one was stated.
std::string convert_units(Measurement& measurement, const std::string& q_unit);

}  // namespace clprog::sas::data
