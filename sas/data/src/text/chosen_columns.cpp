#include "text/chosen_columns.hpp"

#include "limits.hpp"
#include "text/fields.hpp"

#include <cmath>

namespace clprog::sas::data {
namespace {

using enum Quantity;

template <typename... Parts>
[[noreturn]] void refuse(const Parts&... parts) {
    fail("--columns: ", parts...);
}

std::size_t column_numbered(std::string_view text) {
    const double number = parse_number(trim(text)).value_or(0);
    if (!(number >= 1 && number <= max_line_bytes) || number != std::floor(number)) {
        refuse(quote(text), " is not the number of a column; they count from 1");
    }
    return static_cast<std::size_t>(number) - 1;
}

}  // namespace

ChosenColumns::ChosenColumns(std::string_view list) {
    if (list.empty()) return;
    const auto has = [&](Quantity quantity) {
        return std::ranges::any_of(choices_, [&](const Choice& choice) { return choice.label.quantity == quantity; });
    };
    std::size_t next = 0;
    for (const std::string& entry : split_labels(list, ",")) {
        const std::size_t equals = entry.find('=');
        const std::size_t column = equals == std::string::npos ? next : column_numbered(entry.substr(equals + 1));
        next = column + 1;
        Label label = read_label(entry.substr(0, equals));
        if (is_one_of(label.text, {"", "_", "-", "skip"}) || label.quantity == Unused) continue;

        if (!label.is_exact || label.quantity > Unused) {
            refuse(quote(label.text), " is not the name of a column; use q, I, dI, dq, dQl, dQw, qx, qy, dq_parallel, ",
                   "dq_perpendicular, mask or shadow, and _ for a column to leave out");
        }
        if (has(label.quantity)) refuse(quote(label.text), " is named twice");
        if (std::ranges::count(choices_, column, &Choice::column) > 0) refuse("column ", column + 1, " is named twice");
        choices_.push_back({std::move(label), column});
    }
    if (!has(Intensity) || has(Qx) != has(Qy) || has(Q) == has(Qx)) {
        refuse(quote(list), " must name I, and either q or both qx and qy");
    }
    counts_from_numbers_ = !contains(list, "=") && choices_[0].column == 0;
}

std::vector<Label> ChosenColumns::labels_for(const Table& table) const {
    std::vector<Label> labels(table.width, {.quantity = Unused});
    for (const Choice& choice : choices_) {
        const std::size_t column = choice.column + (counts_from_numbers_ ? table.first_column : 0);
        if (column >= table.width) {
            fail_at(table.rows[0], "--columns puts ", choice.label.text, " in column ", column + 1,
                    ", but the rows have ", table.width);
        }
        labels[column] = choice.label;
    }
    return labels;
}

}  // namespace clprog::sas::data
