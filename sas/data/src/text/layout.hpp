// Which column of a table holds what, going by its header or else by custom.
#pragma once

#include "text/labels.hpp"
#include "text/table.hpp"

namespace clprog::sas::data {

constexpr std::size_t lines_searched_for_names = 500;  // above the first row

struct Layout {
    std::vector<Label> columns{};  ///< one for each; no quantity that is read occurs twice
    bool is_named = false;         ///< false if the order of the columns was assumed
    std::vector<std::string> notices{};
};

/// Whether the line names columns of q and of intensity.
bool names_columns(const Line& line);

/// Has Intensity, and Q or both Qx and Qy.
Layout find_layout(const Table& table);

}  // namespace clprog::sas::data
