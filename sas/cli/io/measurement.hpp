// Data sets as the command line selects and adjusts them.
#pragma once

#include <clprog/sas/data.hpp>

#include "commands/commands.hpp"

namespace clsas {

/// The first data set if none is chosen, with a notice if there are more.
[[nodiscard]] sas::DataSet chosen_data_set(const std::vector<sas::DataSet>& sets, const std::string& file,
                                           std::optional<std::size_t> dataset);

/// The chosen points of the chosen data set. What the user should know of the reading is in its `notices`.
[[nodiscard]] sas::DataSet load_measurement(const std::string& file, std::optional<std::size_t> dataset,
                                            const DataOptions& options);

/// The data set's notices, and the count of its dropped rows.
[[nodiscard]] std::vector<std::string> reading_notices(const sas::DataSet& data);

/// Throws UsageError for an option that does not apply to this kind of points.
void apply_resolution(sas::Points& points, const sas::ResolutionOverride& resolution);

}  // namespace clsas
