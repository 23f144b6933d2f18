// The flags of a data set's points, and the notices that count them.
#pragma once

#include <clprog/sas/data.hpp>

namespace clprog::sas::data {

void set_flag(DataSet& set, std::size_t point, PointFlag flag);

/// Adds a notice for each flag that some point has.
void add_flag_notices(DataSet& set);

/// Removes them again, before the points change.
void remove_flag_notices(DataSet& set);

}  // namespace clprog::sas::data
