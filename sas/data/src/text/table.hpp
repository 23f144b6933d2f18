// Finds the rows of numbers among the lines of a text, whatever they mean.
#pragma once

#include "text/text.hpp"

#include <map>

namespace clprog::sas::data {

struct Table {
    Lines header{};  ///< the lines between the table before and this one
    std::vector<Line> rows{};
    char separator = 0;
    std::size_t first_column = 0;  ///< the first that holds numbers
    std::size_t width = 0;         ///< up to the last field that is not empty
    std::vector<std::string> notices{};
};

/// At least one table; a new one starts where columns are named again. Damage among the rows is an error.
std::vector<Table> find_tables(Lines lines);

/// The values of these columns, by index. A missing value is NaN.
std::map<std::size_t, std::vector<double>> read_values(const Table& table, const std::vector<std::size_t>& columns);

}  // namespace clprog::sas::data
