// A curve that joins slit and pinhole points, as merged USANS and SANS data do.
#pragma once

#include <clprog/sas/data.hpp>

namespace clprog::sas::data {

/// The two halves of a merged curve, in the order of their first points. Any other data set comes back alone.
std::vector<DataSet> split_merged_curve(DataSet set);

DataSet join_halves(DataSet first, const DataSet& second);

}  // namespace clprog::sas::data
