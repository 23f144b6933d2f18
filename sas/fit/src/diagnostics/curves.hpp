#pragma once

#include <clprog/sas/sample.hpp>
#include <string>
#include <vector>

#include "problem/objective.hpp"

namespace clprog::sas::fitting {

/// Each data set's model at `x`, exactly as an Evaluator gives it. Its warnings are added to `warnings`.
[[nodiscard]] std::vector<FittedCurve> curves_at(Objective& objective, const Vector& x,
                                                 std::vector<std::string>& warnings);

/// The band of one data set's model over `samples`, none of which the model refuses.
[[nodiscard]] Band band_of(Objective& objective, std::size_t data_set, const std::vector<Vector>& samples);

}  // namespace clprog::sas::fitting
