// Which column of a table holds what, going by its header or else by the customary order q, I, dI, dq.
#pragma once

#include "columns/chosen_columns.hpp"

namespace clprog::sas::data {

struct Layout {
    Labels columns{};  ///< one for each; no quantity that is read occurs twice
    bool is_chosen = false;
    std::vector<std::string> notices{};

    /// Whether this is a curve whose abscissa nobody has called q.
    [[nodiscard]] bool is_q_assumed() const;
};

/// Has Intensity, and Q or both Qx and Qy. A table without names is laid out like the one before it, if as wide.
Layout find_layout(const Table& table, const ChosenColumns& chosen, const Layout& before);

/// For unnamed columns that turn out to be a pattern.
Layout assumed_pattern_layout(const Table& table);

}  // namespace clprog::sas::data
