// Parses numbers, ranges and NAME=VALUE. Mistakes throw UsageError.
#pragma once

#include <clprog/sas/advice.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "io/options.hpp"

namespace clsas {

/// A finite number. `context` starts the message if `text` is not one.
[[nodiscard]] double parse_number(std::string_view text, std::string_view context);

/// A whole number from `least` to `most`.
[[nodiscard]] std::size_t parse_count(std::string_view text, std::size_t least, std::size_t most,
                                      std::string_view context);

/// `LOW:HIGH`, where an end that is left out is infinite.
[[nodiscard]] sas::Range parse_range(std::string_view text, std::string_view context);

/// Each is `NAME=NUMBER`, `NAME=WORD`, or `NAME=@FILE` for a file with a value and a weight on each line.
[[nodiscard]] sas::Parameters parse_assignments(const std::vector<std::string>& assignments);

/// Every file that these parts of a command line cause to be read.
[[nodiscard]] Paths input_files(const std::vector<sas::Model>& models, const std::vector<std::string>& assignments,
                                const std::vector<std::string>& data_files, const DataOptions& data);

/// The messages of the values that are dropped: those without which the result is not what was asked for.
[[nodiscard]] std::vector<std::string> dropped_messages(const std::vector<sas::UnusedValue>& unused);

/// Throws UsageError with those messages, if there are any.
void refuse_dropped(const std::vector<sas::UnusedValue>& unused);

}  // namespace clsas
