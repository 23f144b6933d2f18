// The user's own naming of the columns, as in `--columns q,I,_,dI`.
#pragma once

#include "text/labels.hpp"
#include "text/table.hpp"

namespace clprog::sas::data {

class ChosenColumns {
public:
    /// An empty list chooses nothing. Any other must name a curve or a pattern.
    explicit ChosenColumns(std::string_view list);

    [[nodiscard]] bool empty() const { return choices_.empty(); }

    /// A label for each column of the table. Those not chosen are Unused.
    [[nodiscard]] std::vector<Label> labels_for(const Table& table) const;

private:
    struct Choice {
        Label label;
        std::size_t column = 0;
    };

    std::vector<Choice> choices_;
    bool counts_from_numbers_ = false;  // rather than from the first column of all
};

}  // namespace clprog::sas::data
