#include "columns/chosen_columns.hpp"

#include "text/fields.hpp"
#include "text/limits.hpp"
#include "text/units.hpp"

#include <cmath>
#include <utility>

namespace clprog::sas::data {
namespace {

using enum Quantity;

std::size_t column_numbered(std::string_view text) {
    const double number = parse_number(trim(text)).value_or(0);
    if (!(number >= 1 && number <= max_line_bytes) || number != std::floor(number)) {
        fail("--columns: {} is not the number of a column; they count from 1", quote(text));
    }
    return static_cast<std::size_t>(number) - 1;
}

}  // namespace

ChosenColumns::ChosenColumns(const ReadOptions& options) {
    const std::string_view list = options.columns;
    if (list.empty()) return;
    std::size_t next = 0;
    for (const std::string& entry : split_labels(list, ",")) {
        const std::size_t equals = entry.find('=');
        const std::size_t column = equals == std::string::npos ? next : column_numbered(entry.substr(equals + 1));
        next = column + 1;
        Label label = read_label(entry.substr(0, equals));
        if (is_one_of(label.text, {"", "_", "-", "skip"}) || label.quantity == Unused) continue;

        if (!label.is_exact || label.quantity > Unused) {
            fail(
                "--columns: {} is not the name of a column; use q, I, dI, dq, dQl, dQw, qx, qy, dq_parallel, "
                "dq_perpendicular, mask or shadow, and _ for a column to leave out",
                quote(label.text));
        }
        if (has(label.quantity)) fail("--columns: {} is named twice", quote(label.text));
        if (std::ranges::count(choices_, column, &Choice::column) > 0)
            fail("--columns: column {} is named twice", column + 1);
        if (label.quantity == Q && !label.unit.empty() && !options.q_unit.empty() &&
            conversion(label.unit, per_angstrom) != conversion(options.q_unit, per_angstrom)) {
            fail("--columns gives q in {}, but --q-unit in {}; give one of them", quote(label.unit),
                 quote(options.q_unit));
        }
        choices_.push_back({std::move(label), column});
    }
    if (!has(Intensity) || has(Qx) != has(Qy) || has(Q) == has(Qx)) {
        fail("--columns: {} must name I, and either q or both qx and qy", quote(list));
    }
    counts_from_numbers_ = !contains(list, "=") && choices_[0].column == 0;
}

bool ChosenColumns::has(Quantity quantity) const {
    return std::ranges::any_of(choices_, [&](const Choice& choice) { return choice.label.quantity == quantity; });
}

void ChosenColumns::leave_out_others(Measurement& measurement) const {
    if (empty()) return;
    if (measurement.has(SpinEchoLength))
        fail("--columns does not apply to SESANS data, whose columns go by their names");
    if (has(Q) != measurement.has(Q)) fail("--columns must name {} for this file", has(Q) ? "qx and qy" : "q");

    const bool has_pinhole = has(Dq) || has(DqParallel) || has(DqPerpendicular) || has(DqX) || has(DqY);
    const std::size_t left_out = std::erase_if(measurement.columns, [&](const auto& column) {
        const Quantity quantity = column.first;
        const bool is_pinhole = is_width(quantity) && quantity != SlitLength && quantity != SlitWidth;
        return is_pinhole ? !has_pinhole : !has(quantity);
    });
    if (left_out > 0) {
        measurement.notices.push_back(
            fmt::format("{} of the file's arrays are not in --columns, and are left out", left_out));
    }
    if (has_pinhole && !measurement.resolution_shape.empty()) {
        measurement.notices.push_back(fmt::format("--columns takes the resolution as Gaussian; the file calls it {}",
                                                  quote(std::exchange(measurement.resolution_shape, {}))));
    }
    for (const Choice& choice : choices_) {
        const Label& label = choice.label;
        if (label.arithmetic != Arithmetic{}) fail("--columns: {} applies only to columns of text", quote(label.text));
        if (!label.unit.empty() && measurement.has(label.quantity))
            measurement.columns[label.quantity].unit = label.unit;
    }
}

std::vector<Label> ChosenColumns::labels_for(const Table& table) const {
    std::vector<Label> labels(table.width, {.quantity = Unused});
    for (const Choice& choice : choices_) {
        const std::size_t column = choice.column + (counts_from_numbers_ ? table.first_column : 0);
        if (column >= table.width) {
            fail_at(table.rows[0], "--columns puts {} in column {}, but the rows have {}", choice.label.text,
                    column + 1, table.width);
        }
        labels[column] = choice.label;
    }
    return labels;
}

}  // namespace clprog::sas::data
