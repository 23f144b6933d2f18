#include "columns/layout.hpp"
#include "columns/plausibility.hpp"
#include "columns/remarks.hpp"
#include "formats/formats.hpp"
#include "text/fields.hpp"
#include "text/limits.hpp"
#include "text/units.hpp"

#include <cmath>

namespace clprog::sas::data {
namespace {

using enum Quantity;
using Values = std::vector<double>;

/// |q| or |I| of a row, whichever the column is a fraction of.
double base_of_fraction(const Measurement& measurement, Quantity quantity, std::size_t row) {
    const auto value = [&](Quantity base) { return measurement.columns.at(base).values[row]; };
    if (quantity == Error) return std::abs(value(Intensity));
    return measurement.has(Q) ? std::abs(value(Q)) : std::hypot(value(Qx), value(Qy));
}

void to_standard_deviation(const Label& label, Measurement& measurement) {
    const auto [factor, exponent, is_relative] = label.arithmetic;
    Column& column = measurement.columns.at(label.quantity);
    for (std::size_t row = 0; row < column.values.size(); ++row) {
        column.values[row] = factor * std::pow(column.values[row], 1.0 / exponent) *
                             (is_relative ? base_of_fraction(measurement, label.quantity, row) : 1);
    }
    const auto unit = parse_unit(column.unit);
    if (is_relative) {
        column.unit.clear();
    } else if (unit && unit->power == -exponent) {
        column.unit = fmt::format("10^{} A^-1", unit->decades / exponent);
    }
}

Measurement read_rows(const Table& table, const Layout& layout) {
    std::vector<std::size_t> wanted;
    for (std::size_t index = 0; index < layout.columns.size(); ++index) {
        if (layout.columns[index].quantity < Unused) wanted.push_back(index);
    }
    Measurement measurement{.title = find_title(table.header), .notices = table.notices};
    measurement.notices.insert(measurement.notices.end(), layout.notices.begin(), layout.notices.end());
    for (auto& [index, values] : read_values(table, wanted)) {
        const Label& label = layout.columns[index];

        measurement.columns[label.quantity] = {std::move(values), label.unit};
    }
    if (!measurement.has(Qx) || !measurement.has(Qy)) measurement.columns.erase(Qx);
    for (const std::size_t index : wanted) {
        if (layout.columns[index].arithmetic != Arithmetic{}) to_standard_deviation(layout.columns[index], measurement);
    }
    return measurement;
}

/// The rows at which another curve starts: after a blank line or a comment, q goes back by more than half its points.
/// Curves that only overlap, as those of two detector distances do, stay one.
std::vector<std::size_t> find_restarts(const Table& table, const Values& q) {
    constexpr std::size_t shortest_curve = 3;
    std::vector<std::size_t> restarts;
    std::size_t start = 0;
    for (std::size_t row = shortest_curve; row + shortest_curve <= q.size(); ++row) {
        if (table.rows[row].number == table.rows[row - 1].number + 1 || row < start + shortest_curve) continue;
        const double direction = q[row - 1] - q[start];
        const auto advances = [&](std::size_t to) { return (q[to] - q[to - 1]) * direction > 0; };
        const bool goes_back = (q[(start + row) / 2] - q[row]) * direction > 0;
        if (!goes_back || !advances(row - 1) || !advances(row + 1) || !advances(row + 2)) continue;
        restarts.push_back(row);
        start = row;
    }
    // Rows in no order, with blank lines between them, are one curve.
    const std::size_t gaps = table.rows.back().number - table.rows[0].number + 1 - table.rows.size();
    return gaps + 1 < table.rows.size() ? restarts : std::vector<std::size_t>{};
}

/// The rows at which the first column changes, if it names the data set of each row, as in the CSV of a joint fit.
std::vector<std::size_t> find_new_names(const Table& table, const Layout& layout) {
    std::vector<std::size_t> starts;
    const Label& first = layout.columns[0];
    if (first.quantity != Unknown || !is_one_of(fold(first.text), {"data", "dataset", "data set"})) return starts;
    const auto name_in = [&](std::size_t row) { return split_fields(table.rows[row].text, table.separator)[0]; };
    for (std::size_t row = 1; row < table.rows.size(); ++row) {
        if (name_in(row) != name_in(row - 1)) starts.push_back(row);
    }
    return starts;
}

class Reader {
public:
    Reader(Lines lines, const ReadOptions& options, Order order)
        : lines_(lines), chosen_(options), is_unit_given_(!options.q_unit.empty()), order_(order) {
        const std::vector<Table> tables = find_tables(lines);
        file_remarks_ = read_remarks(tables[0].header).or_else(read_remarks(tables.back().footer));
        for (const Table& table : tables) read_table(table);
    }

    [[nodiscard]] std::vector<Measurement> measurements() && { return std::move(measurements_); }

private:
    void read_table(const Table& table) {
        layout_ = find_layout(table, chosen_, layout_);
        for (Label& label : layout_.columns) label.is_assumed = label.is_assumed && order_ == Order::Customary;
        Measurement whole = read_rows(table, layout_);
        if (layout_.is_q_assumed() && layout_.columns[table.first_column].text.empty() &&
            table.width - table.first_column >= 3 &&
            looks_like_pattern(whole.columns.at(Q).values, whole.columns.at(Intensity).values)) {
            layout_ = assumed_pattern_layout(table);
            whole = read_rows(table, layout_);
        }
        std::vector<std::size_t> ends = find_new_names(table, layout_);
        if (ends.empty() && !whole.has(Qx) && order_ == Order::Customary)
            ends = find_restarts(table, whole.columns.at(Q).values);
        if (ends.empty()) return finish(table, std::move(whole));

        ends.push_back(table.rows.size());
        std::size_t start = 0;
        for (const std::size_t end : ends) {
            const Table part = part_of(table, lines_, start, end);
            finish(part, read_rows(part, layout_));
            start = end;
        }
    }

    void finish(const Table& table, Measurement measurement) {
        if (measurements_.size() == max_data_sets) fail("more data sets than the limit of {}", max_data_sets);
        // What the file's header and footer say holds for each table, unless its own header says otherwise.
        const Remarks remarks =
            measurements_.empty() ? file_remarks_ : read_remarks(table.header).or_else(file_remarks_);
        add_remarked_units(remarks, measurement);
        if (layout_.is_q_assumed()) {
            const bool is_unit_stated = !measurement.columns.at(Q).unit.empty();
            if (!is_unit_stated) check_remarked_abscissa(remarks, measurement);
            check_is_curve(table, measurement, is_unit_stated || is_unit_given_);
        }
        drop_implausible_columns(layout_, measurement);
        add_remarked_slit(remarks, measurement);
        measurements_.push_back(std::move(measurement));
    }

    Lines lines_;
    ChosenColumns chosen_;
    bool is_unit_given_;
    Order order_;
    Remarks file_remarks_;
    Layout layout_;  // of the last table, which one without names of its own takes over
    std::vector<Measurement> measurements_;
};

}  // namespace

std::vector<Measurement> read_columns(Lines lines, const ReadOptions& options, Order order) {
    return Reader(lines, options, order).measurements();
}

}  // namespace clprog::sas::data
