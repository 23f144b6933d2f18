#pragma once

#include "resolution/rows.hpp"

namespace clprog::sas::detail {

/// Samples the curve on panels of q, and halves those whose error matters to some row. So the cost follows the
/// smoothness of the curve, and each round evaluates only the new panels.
///
/// This is adaptive bisection, as in QUADPACK (Piessens and others, 1983), with two changes. All the measured points
/// share the panels, so the curve is interpolated and integrated against each resolution function. And the error comes
/// from the highest Legendre coefficients, which needs no second rule. A panel that has not been halved is a leaf.
[[nodiscard]] std::unique_ptr<QSampler> panel_sampler(std::unique_ptr<ResolutionRows> rows);

}  // namespace clprog::sas::detail
