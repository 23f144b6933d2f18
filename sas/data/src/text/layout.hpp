// Which column of a table holds what, going by its header or else by custom.
#pragma once

#include "text/chosen_columns.hpp"

namespace clprog::sas::data {

/// Ends every message about columns that are in doubt.
constexpr std::string_view columns_advice = "--columns says what each column holds, as in --columns q,I,_,dI";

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
