// Whether the values of columns that nobody named can be what custom takes them for.
#pragma once

#include "text/layout.hpp"

namespace clprog::sas::data {

/// Whether the first two columns run over a plane, as Qx and Qy do.
bool looks_like_pattern(const std::vector<double>& first, const std::vector<double>& second);

/// Refuses a table whose first two columns cannot be q and I. A known unit of q vouches for whole numbers.
void check_is_curve(const Table& table, const Measurement& measurement, bool has_q_unit);

/// Takes out assumed errors and widths that cannot be such, with a notice.
void drop_implausible_columns(const Layout& layout, Measurement& measurement);

}  // namespace clprog::sas::data
