// The flags of a data set's points, and the notices that count them.
#pragma once

#include <clprog/sas/data.hpp>

namespace clprog::sas::data {

void set_flag(DataSet& set, std::size_t point, PointFlag flag);

/// One for each flag that some point has.
std::vector<std::string> flag_notices(const DataSet& set);

/// Adds those of them that the set lacks.
void add_flag_notices(DataSet& set);

}  // namespace clprog::sas::data
