// Finds the names of a table's columns among the lines above it.
#pragma once

#include "columns/labels.hpp"
#include "columns/table.hpp"

#include <optional>

namespace clprog::sas::data {

constexpr std::size_t lines_searched_for_names = 500;  // above the first row
constexpr std::size_t nearby_lines = 3;  // between names and rows stand at most units, a remark or a row count

struct Names {
    Labels labels;
    std::size_t line = 0;   ///< index in the header
    bool lines_up = false;  ///< there is a label for each column
};

/// Whether the line names columns of q and of intensity.
bool names_columns(const Line& line);

/// The complete naming that is nearest to the rows, or else the nearest partial one.
std::optional<Names> find_names(const Table& table);

/// The same, or else the line just above the rows if it has any name at all for each column.
std::optional<Names> find_any_names(const Table& table);

}  // namespace clprog::sas::data
