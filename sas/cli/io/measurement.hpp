// Data sets as the command line selects and adjusts them.
#pragma once

#include <clprog/sas/data.hpp>

#include "commands/commands.hpp"

namespace clsas {

/// The chosen points of the chosen data set. What the user should know of the reading is in its `notices`.
[[nodiscard]] sas::DataSet load_measurement(const std::string& file, const DataOptions& options);

/// The data set's notices, and the count of its dropped rows.
[[nodiscard]] std::vector<std::string> reading_notices(const sas::DataSet& data);

/// Throws UsageError for an option that does not apply to this kind of points.
void apply_resolution(sas::Points& points, const ResolutionOptions& options);

}  // namespace clsas
