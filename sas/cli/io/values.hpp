// The small notations of the command line: numbers, ranges and NAME=VALUE. Faults are UsageErrors.
#pragma once

#include <clprog/sas/parameters.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace clsas {

struct Interval {
    double low = 0;
    double high = 0;
};

[[nodiscard]] std::vector<std::string_view> split(std::string_view text, char separator);

/// A finite number. `context` starts the message if `text` is not one.
[[nodiscard]] double parse_number(std::string_view text, std::string_view context);

/// A whole number from `least` to `most`.
[[nodiscard]] std::size_t parse_count(std::string_view text, std::size_t least, std::size_t most,
                                      std::string_view context);

/// `LOW:HIGH`, where an end that is left out is infinite.
[[nodiscard]] Interval parse_interval(std::string_view text, std::string_view context);

/// Each is `NAME=NUMBER`, `NAME=WORD`, or `NAME=@FILE` for a file with a value and a weight on each line.
[[nodiscard]] clprog::sas::Parameters parse_assignments(const std::vector<std::string>& assignments);

}  // namespace clsas
