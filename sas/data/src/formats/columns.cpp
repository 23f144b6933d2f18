#include "formats/formats.hpp"
#include "text/fields.hpp"
#include "text/layout.hpp"
#include "units.hpp"

#include <cmath>
#include <functional>

namespace clprog::sas::data {
namespace {

using enum Quantity;
using Values = std::vector<double>;

std::string find_title(Lines header) {
    for (const std::string_view key : {"label", "title", "subtitle", "sample", "sample description", "sample name"}) {
        for (const Line& line : header) {
            const std::string_view text = uncommented(line.text);
            const std::size_t colon = text.find_first_of(":=");
            if (colon != std::string_view::npos && fold(trim(text.substr(0, colon))) == key) {
                return std::string(trim(text.substr(colon + 1), " \t,;"));
            }
        }
    }
    return {};
}

/// The reciprocal length that the text starts with, if any.
std::string leading_unit(std::string_view text) {
    text = trim(text.substr(0, 40), " \t:=,;_\"([");
    for (std::size_t length = text.size(); length > 0; --length) {
        const bool ends_word = length == text.size() || !is_alphanumeric(text[length]);
        if (ends_word && conversion(text.substr(0, length), per_angstrom)) {
            return std::string(trim(text.substr(0, length), " \t.)]"));
        }
    }
    return {};
}

/// A unit from a remark such as "q in 1/nm" or "Intensity units are: cm-1". The last such remark counts.
std::string unit_in_remarks(Lines header, std::initializer_list<std::string_view> subjects) {
    std::string unit;
    for (const Line& line : header) {
        const std::string text = fold(line.text);
        bool follows_subject = false;
        for (const std::string_view word : words_of(text)) {
            if (follows_subject && is_one_of(word, {"unit", "units", "in", "is", "are", "of", "values", "axis"}))
                continue;
            const auto start = static_cast<std::size_t>(word.data() - text.data());
            if (follows_subject) {
                if (auto found = leading_unit(std::string_view(text).substr(start)); !found.empty()) unit = found;
            }
            // The q of "I(q)" and of "Sig(q)" is no subject.
            const bool is_argument = word == "q" && start > 1 && text[start - 1] == '(' && is_letter(text[start - 2]);
            if (!is_argument) follows_subject = is_one_of(word, subjects);
        }
    }
    return unit;
}

void add_remarked_units(Lines header, Measurement& measurement) {
    std::string& intensity_unit = measurement.columns.at(Intensity).unit;
    if (intensity_unit.empty()) intensity_unit = unit_in_remarks(header, {"i", "intensity"});
    std::string& q_unit = measurement.columns.at(measurement.has(Qx) ? Qx : Q).unit;
    if (q_unit.empty()) q_unit = unit_in_remarks(header, {"q", "qx", "qunit", "qunits"});
    if (!q_unit.empty()) return;

    for (const Line& line : header) {
        std::string text = fold(line.text);
        std::erase_if(text, [](char c) { return c == ' ' || c == '^' || c == '{' || c == '('; });
        if (contains(text, "1/nm") || contains(text, "nm-1")) {
            measurement.notices.push_back(
                message("line ", line.number, " mentions 1/nm, but not as the unit of q; --q-unit 1/nm reads q so"));
            return;
        }
    }
}

/// Refuses tables whose unnamed columns are plainly not q, I, dI and dq.
void check_assumed_order(const Table& table, Measurement& measurement) {
    const Line& first = table.rows[0];
    const auto has_point = [](const Line& row) { return contains(row.text, ".") || contains(row.text, "\""); };
    if (table.separator == ',' && table.width >= 4 && std::none_of(table.rows.begin(), table.rows.end(), has_point)) {
        fail_at(first, "the commas in ", quote(first.text),
                " may part columns or decimals; use decimal points, or semicolons between the columns");
    }
    if (!measurement.has(Q) || table.rows.size() < 3 || table.width - table.first_column < 3) return;

    Values q = measurement.columns.at(Q).values;
    std::erase_if(q, [](double value) { return !std::isfinite(value); });
    if (q.empty()) return;
    const auto never = [&](auto relation) { return std::adjacent_find(q.begin(), q.end(), relation) == q.end(); };
    if ((q[0] == 0 || q[0] == 1) && never([](double before, double after) { return after != before + 1; })) {
        fail_at(first, "the first column counts the rows; remove it, or name every column");
    }
    const bool is_monotonic = never(std::greater_equal{}) || never(std::less_equal{});
    if (*std::min_element(q.begin(), q.end()) < 0 && !is_monotonic) {
        fail_at(first, "the first column is negative in places and out of order; for a 2D pattern, name the columns ",
                "Qx, Qy, I and dI in a line above the rows");
    }
    if (!measurement.has(Dq)) return;
    const Values& dq = measurement.columns.at(Dq).values;
    const double q_max = *std::max_element(q.begin(), q.end());
    const auto too_wide = std::count_if(dq.begin(), dq.end(), [&](double width) { return width > q_max; });
    if (2 * static_cast<std::size_t>(too_wide) > dq.size()) {
        fail_at(first, "the fourth column is larger than every q, so it cannot be dq; remove it, or name every column");
    }
}

Measurement read_table(const Table& table, Lines file_header) {
    const Layout layout = find_layout(table);
    std::vector<std::size_t> wanted;
    for (std::size_t index = 0; index < layout.columns.size(); ++index) {
        if (layout.columns[index].quantity < Unused) wanted.push_back(index);
    }

    Measurement measurement{.title = find_title(table.header), .notices = table.notices};
    measurement.notices.insert(measurement.notices.end(), layout.notices.begin(), layout.notices.end());
    for (auto& [index, values] : read_values(table, wanted)) {
        const Label& label = layout.columns[index];
        for (double& value : values) value *= label.scale;
        measurement.columns[label.quantity] = {std::move(values), label.unit};
    }
    if (!measurement.has(Qx) || !measurement.has(Qy)) measurement.columns.erase(Qx);
    if (!layout.is_named) check_assumed_order(table, measurement);
    add_remarked_units(unit_in_remarks(table.header, {"q"}).empty() ? file_header : table.header, measurement);
    return measurement;
}

}  // namespace

std::vector<Measurement> read_columns(Lines lines) {
    const std::vector<Table> tables = find_tables(lines);
    std::vector<Measurement> measurements;
    measurements.reserve(tables.size());
    for (const Table& table : tables) measurements.push_back(read_table(table, tables[0].header));
    return measurements;
}

}  // namespace clprog::sas::data
