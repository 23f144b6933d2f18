// The fields of one line, and the numbers in them.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

namespace clprog::sas::data {

/// As a separator, stands for any run of spaces and tabs.
constexpr char blanks = ' ';

/// The fields, trimmed and unquoted, up to a closing remark ("# ..."). Quotes protect separators.
std::vector<std::string_view> split_fields(std::string_view line, char separator);

/// A number as C, Fortran, Windows or a spreadsheet prints it, with either decimal mark. It may be NaN or infinite.
std::optional<double> parse_number(std::string_view field);

/// Whether the field is empty or marks a missing value, like "n/a" or "#DIV/0!".
bool is_missing(std::string_view field);

/// The line without the marks that open a comment.
std::string_view uncommented(std::string_view line);

}  // namespace clprog::sas::data
