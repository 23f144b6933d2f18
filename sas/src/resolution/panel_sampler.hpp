#pragma once

#include "resolution/rows.hpp"

namespace clprog::sas::detail {

/// Samples the curve on panels of q, and halves those whose error matters to some row. So the cost follows the
/// smoothness of the curve, and each round evaluates only the new panels.
[[nodiscard]] std::unique_ptr<Sampler> panel_sampler(std::unique_ptr<Rows> rows);

}  // namespace clprog::sas::detail
