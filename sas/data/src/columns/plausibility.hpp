// Whether the values of columns that nobody named fit the customary order q, I, dI, dq.
#pragma once

#include "columns/layout.hpp"

namespace clprog::sas::data {

/// Whether the first two columns run over a plane, as Qx and Qy do.
bool looks_like_pattern(const std::vector<double>& first, const std::vector<double>& second);

/// Refuses a table whose first two columns cannot be q and I. Whole numbers pass if the unit of q is known.
void check_is_curve(const Table& table, const Measurement& measurement, bool has_q_unit);

/// What the values of a column look like. It takes five rows to resemble anything.
struct Resemblance {
    bool to_error = false;           ///< positive, below the intensity, and rising and falling with it
    bool to_resolution = false;      ///< positive, well below q, and growing with it
    bool can_be_resolution = false;  ///< nothing speaks against it
};

Resemblance resemblance(const std::vector<double>& q, const std::vector<double>& intensity,
                        const std::vector<double>& column);

/// Takes out assumed errors and widths that cannot be such, with a notice.
void drop_implausible_columns(const Layout& layout, Measurement& measurement);

}  // namespace clprog::sas::data
