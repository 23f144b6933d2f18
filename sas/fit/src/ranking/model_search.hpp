// How a ranking fits one model, with no help from the user.
#pragma once

#include <clprog/sas/rank.hpp>

namespace clprog::sas::fitting {

/// The problem in which the `values` that the model has are fixed, and its other shape parameters are free.
[[nodiscard]] Problem ranking_problem(const Model& model, const DataSet& data, const Parameters& values);

/// Fits the model. For costly shapes it takes short cuts, and states in `limit` those that may have mattered.
[[nodiscard]] RankedModel quick_fit(const Model& model, const DataSet& data, const RankOptions& options);

/// Continues a quick fit without its short cuts, and returns the better of the two.
[[nodiscard]] RankedModel finish_fit(const RankedModel& quick, const RankOptions& options);

}  // namespace clprog::sas::fitting
