// The user's own naming of the columns, as in `--columns q,I,_,dI`.
#pragma once

#include "columns/labels.hpp"
#include "columns/table.hpp"

namespace clprog::sas::data {

class ChosenColumns {
public:
    /// An empty `columns` chooses nothing. Any other must name a curve or a pattern.
    explicit ChosenColumns(const ReadOptions& options);

    [[nodiscard]] bool empty() const { return choices_.empty(); }

    /// A label for each column of the table. Those not chosen are Unused.
    [[nodiscard]] std::vector<Label> labels_for(const Table& table) const;

    /// For a format that names its own values: removes the errors, resolution, mask and shadow that are not chosen.
    void leave_out_others(Measurement& measurement) const;

private:
    [[nodiscard]] bool has(Quantity quantity) const;

    struct Choice {
        Label label;
        std::size_t column = 0;
    };

    std::vector<Choice> choices_;
    bool counts_from_numbers_ = false;  // rather than from the first column of all
};

}  // namespace clprog::sas::data
