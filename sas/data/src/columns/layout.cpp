#include "columns/layout.hpp"

#include "columns/label_unit.hpp"
#include "columns/names.hpp"
#include "columns/uncertainties.hpp"
#include "text/fields.hpp"
#include "text/markup.hpp"
#include "text/units.hpp"

#include <array>
#include <optional>
#include <utility>

namespace clprog::sas::data {
namespace {

using enum Quantity;

constexpr std::array curve_order{Q, Intensity, Error, Dq};
constexpr std::array nist_curve_order{Q, Intensity, Error, Dq, Unused, Shadow};
constexpr std::array nist_pattern_order{Qx, Qy, Intensity, Error, Unused, DqParallel, DqPerpendicular, Shadow, Mask};
constexpr std::array old_nist_pattern_order{Qx, Qy, Intensity, Unused, DqX, DqY, Shadow};

/// Whether the known labels come in the order q, I, dI, dq. A quantity may come again, as a fitted intensity does.
bool is_customary(const Labels& labels) {
    auto next = curve_order.begin();
    for (const Label& label : labels) {
        if (label.quantity == Unknown || std::find(curve_order.begin(), next, label.quantity) != next) continue;
        if (next == curve_order.end()) break;
        if (label.quantity != *next++) return false;
    }
    return true;
}

/// Whether each known label stands in its customary place, as in "q Column Error". q must show by its name or unit.
bool is_in_place(const Table& table, const Labels& labels) {
    const Label& first = labels[table.first_column];
    if (first.quantity != Q && !conversion(first.unit, per_angstrom)) return false;
    for (std::size_t place = 0; place < curve_order.size() && table.first_column + place < labels.size(); ++place) {
        const Quantity quantity = labels[table.first_column + place].quantity;
        if (quantity != Unknown && quantity != curve_order[place]) return false;
    }
    return true;
}

bool has_line_starting(Lines header, std::string_view opening) {
    return std::any_of(header.begin(), header.end(),
                       [&](const Line& line) { return trim(uncommented(line.text)).starts_with(opening); });
}

std::span<const Quantity> pattern_order(const Table& table) {
    const std::size_t columns = table.width - table.first_column;
    if (columns > old_nist_pattern_order.size()) return nist_pattern_order;
    if (columns == old_nist_pattern_order.size()) return old_nist_pattern_order;
    return std::span(nist_pattern_order).first(columns == 4 ? 4 : 3);
}

std::span<const Quantity> customary_order(const Table& table) {
    const std::size_t columns = table.width - table.first_column;
    if (has_line_starting(table.header, "ASCII data") && columns >= 3) return pattern_order(table);
    if (columns == nist_curve_order.size() && has_line_starting(table.header, "LABEL:")) return nist_curve_order;
    return curve_order;
}

/// Gives a quantity to each column of numbers whose name, if it has one, says nothing.
void assume_order(const Table& table, std::span<const Quantity> order, Labels& columns) {
    const auto fields = split_fields(table.rows[0].text, table.separator);
    for (std::size_t place = 0; place < order.size() && table.first_column + place < columns.size(); ++place) {
        const std::size_t index = table.first_column + place;
        if (index < fields.size() && !parse_number(fields[index]) && !is_missing(fields[index])) break;
        Label& label = columns[index];
        const bool is_uncertainty = order[place] == Error || order[place] == Dq;
        if (read_label(label.text).quantity != Unknown || has(columns, order[place])) continue;
        if (label.obscured != Unknown || (is_uncertainty && label.is_ruled_out)) continue;
        label.quantity = order[place];
        label.is_assumed = true;
    }
}

/// Takes units from a row of them below the names, or from one that stands alone.
void add_units_row(const Table& table, std::size_t first_line, Labels& columns) {
    for (const Line& line : table.header.subspan(first_line)) {
        const std::string plain = without_markup(uncommented(line.text));
        for (const char separator : {table.separator, '\t', blanks}) {
            const auto cells = split_fields(plain, separator);
            const std::size_t q = index_of(columns, is_pattern(columns) ? Qx : Q);
            if (q >= cells.size() || !is_reciprocal_unit(trim(cells[q], "()[]"))) continue;
            for (std::size_t index = 0; index < std::min(cells.size(), columns.size()); ++index) {
                const bool is_usable = cells.size() >= columns.size() || index == q || parse_unit(cells[index]);
                if (!columns[index].unit.empty() || !is_usable) continue;
                const bool is_uncertainty = columns[index].quantity == Error || columns[index].quantity == Dq;
                if (is_uncertainty && trim(cells[index], "()[]") == "%") {
                    columns[index].arithmetic.is_relative = true;
                    columns[index].arithmetic.factor /= 100;
                } else {
                    columns[index].unit = trim(cells[index], "[]");
                }
            }
            return;
        }
    }
}

void apply_names(const Table& table, Names names, Layout& layout) {
    const Line& line = table.header[names.line];
    Labels& labels = names.labels;
    if (!has(labels, Q) && !is_pattern(labels) && has(labels, OtherAbscissa)) {
        const Label& abscissa = labels[index_of(labels, OtherAbscissa)];
        if (&abscissa == labels.data() || has(labels, Intensity)) {
            fail_at(line, "the abscissa is {}, and not q; {}", quote(abscissa.text), columns_advice);
        }
    }
    if (!names.lines_up && count_exact(labels) < labels.size()) {
        // Names of several words, split at the wrong places: only their order can be told.
        if (!is_customary(labels)) {
            fail_at(line, "the names {} cannot be matched with the {} columns; {}", quote(line.text), table.width,
                    columns_advice);
        }
        assume_order(table, customary_order(table), layout.columns);
        for (Label& column : layout.columns) {
            if (column.quantity != Unknown && has(labels, column.quantity)) {
                column = labels[index_of(labels, column.quantity)];
            }
        }
        return;
    }

    const bool is_short = labels.size() < table.width;
    if (is_short && table.first_column > 0 && labels.size() + table.first_column <= table.width) {
        labels.insert(labels.begin(), table.first_column, Label{});
    }
    labels.resize(table.width);
    settle_columns(table, line, labels);
    const bool is_named = is_complete(labels) && !is_short;
    if (!has(labels, Q) && !is_pattern(labels)) {
        Label& first = labels[table.first_column];
        const bool is_component = first.quantity == Qx || (first.quantity == Unused && contains(fold(first.text), "q"));
        if (is_component) first.quantity = Q;
    }
    if (!is_named && (is_customary(labels) || is_in_place(table, labels))) {
        assume_order(table, customary_order(table), labels);
    }
    if (!is_complete(labels)) {
        fail_at(line, "none of the {} columns under {} is known to hold {}; {}", table.width, quote(line.text),
                has(labels, Intensity) ? "q" : "the intensity", columns_advice);
    }
    layout.columns = std::move(labels);
}

void note_unused_columns(const Table& table, Layout& layout) {
    constexpr std::size_t listed = 5;
    std::vector<std::string> unused;
    for (std::size_t index = table.first_column; index < layout.columns.size(); ++index) {
        const Label& label = layout.columns[index];
        if (label.quantity != Unknown) continue;
        unused.push_back(label.text.empty() ? std::to_string(index + 1)
                                            : fmt::format("{} {}", index + 1, quote(label.text)));
    }
    if (unused.empty()) return;
    const bool is_one = unused.size() == 1;
    layout.notices.push_back(fmt::format("{} {}{} {} not used; {}", is_one ? "column" : "columns",
                                         fmt::join(std::span(unused).first(std::min(unused.size(), listed)), ", "),
                                         unused.size() > listed ? " and more" : "", is_one ? "is" : "are",
                                         columns_advice));
}

/// The user says what the columns are. Where the user names no unit, the file's names still say how they are written.
void add_units_from_names(const Names& names, Layout& layout) {
    const auto name_of = [&](std::size_t index) {
        const std::size_t own = names.lines_up ? index : index_of(names.labels, layout.columns[index].quantity);
        return own < names.labels.size() ? names.labels[own] : Label{};
    };
    const std::size_t q = index_of(layout.columns, is_pattern(layout.columns) ? Qx : Q);
    const std::string q_unit_in_file = name_of(q).unit;
    for (std::size_t index = 0; index < layout.columns.size(); ++index) {
        Label& column = layout.columns[index];
        if (column.quantity == Unused || !column.unit.empty() || column.arithmetic != Arithmetic{}) continue;
        const Label name = name_of(index);
        if (!is_width(column.quantity) || name.unit != q_unit_in_file) column.unit = name.unit;
        if (name.arithmetic == Arithmetic{} || !is_error_or_width(column.quantity)) continue;
        column.arithmetic = name.arithmetic;
        layout.notices.push_back(fmt::format("column {} is named {}, and is converted to a standard deviation",
                                             index + 1, quote(name.text)));
    }
}

}  // namespace

bool Layout::is_q_assumed() const {
    if (!has(columns, Q) || is_pattern(columns)) return false;
    const Label& q = columns[index_of(columns, Q)];
    return !is_chosen && (q.is_assumed || fold(q.text) == "x");
}

Layout find_layout(const Table& table, const ChosenColumns& chosen, const Layout& before) {
    std::optional<Names> names = chosen.empty() ? find_names(table) : find_any_names(table);
    if (!names && before.columns.size() == table.width) return before;

    Layout layout{.columns = Labels(table.width), .is_chosen = !chosen.empty()};
    const std::size_t units_line =
        names ? names->line + 1 : table.header.size() - std::min(table.header.size(), nearby_lines);
    if (layout.is_chosen) {
        layout.columns = chosen.labels_for(table);
        if (names) add_units_from_names(*names, layout);
    } else if (names) {
        apply_names(table, std::move(*names), layout);
    } else {
        assume_order(table, customary_order(table), layout.columns);
    }
    if (!is_complete(layout.columns)) {
        fail_at(table.rows[0], "the rows need a column of q and one of intensity; {}", columns_advice);
    }
    add_units_row(table, units_line, layout.columns);
    note_unused_columns(table, layout);
    return layout;
}

Layout assumed_pattern_layout(const Table& table) {
    Layout layout{.columns = Labels(table.width)};
    assume_order(table, pattern_order(table), layout.columns);
    if (!is_complete(layout.columns)) fail_at(table.rows[0], "this pattern has no intensity; {}", columns_advice);
    layout.notices.push_back(
        fmt::format("the first two columns run over a plane, and are taken as Qx and Qy; {}", columns_advice));
    note_unused_columns(table, layout);
    return layout;
}

}  // namespace clprog::sas::data
