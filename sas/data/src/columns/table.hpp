// Finds the rows of numbers among the lines of a text, whatever they mean.
#pragma once

#include "text/text.hpp"

#include <map>

namespace clprog::sas::data {

/// Ends every message about columns that are in doubt.
constexpr std::string_view columns_advice = "--columns says what each column holds, as in --columns q,I,_,dI";

struct Table {
    Lines header{};  ///< the lines between the table before and this one
    std::vector<Line> rows{};
    Lines footer{};  ///< the lines after the last table
    char separator = 0;
    std::size_t first_column = 0;  ///< the first that holds numbers
    std::size_t width = 0;         ///< up to the last field that is not empty
    std::vector<std::string> notices{};
};

/// At least one table. Another starts where columns are named again, or after text if that repeats the first header or
/// the first column starts over. Damage among the rows is an error.
std::vector<Table> find_tables(Lines lines);

/// These rows of a table, with the comments just above them as their header. `lines` is the whole text.
Table part_of(const Table& table, Lines lines, std::size_t first_row, std::size_t end_row);

/// The values of these columns, by index. A missing value is NaN.
std::map<std::size_t, std::vector<double>> read_values(const Table& table, const std::vector<std::size_t>& columns);

}  // namespace clprog::sas::data
