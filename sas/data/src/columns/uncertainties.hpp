// Decides which named columns are the error of I and the resolution of q, where the names alone leave a doubt.
#pragma once

#include "columns/labels.hpp"
#include "columns/table.hpp"

namespace clprog::sas::data {

/// Leaves one column for each quantity, going by names, units, places and values. Refuses the table if a column could
/// be either the error or the resolution, or holds one of them in a form that is not understood.
/// There is a label for each column, and `names` is the line that they stand on.
void settle_columns(const Table& table, const Line& names, Labels& labels);

}  // namespace clprog::sas::data
