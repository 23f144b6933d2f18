// What ISIS text and Anton Paar's PDH share: a fixed header that counts the rows, then plain columns.
#pragma once

#include "formats/formats.hpp"

namespace clprog::sas::data {

constexpr std::size_t longest_fixed_header = 8;  // five lines, and room for a user's own

/// The numbers of a line that has nothing else.
std::vector<double> numbers_in(const Line& line);

bool is_integers(const Line& line);

/// The first number of the line.
std::size_t count_in(const Line& line);

Measurement read_counted_rows(const Line& count_line, Lines rows, const ReadOptions& options);

}  // namespace clprog::sas::data
