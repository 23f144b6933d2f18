#include "text/layout.hpp"

#include "text/fields.hpp"
#include "units.hpp"

#include <array>
#include <optional>
#include <utility>

namespace clprog::sas::data {
namespace {

using enum Quantity;
using Labels = std::vector<Label>;

constexpr std::array<std::string_view, 7> separators{"|", "\t", ";", " - ", ",", "  ", " "};
constexpr std::size_t nearby_lines = 3;  // between names and rows stand at most units, a remark or a row count
constexpr std::size_t longest_heading = 20'000;

constexpr std::array curve_order{Q, Intensity, Error, Dq};
constexpr std::array nist_curve_order{Q, Intensity, Error, Dq, Unused, Shadow};
constexpr std::array nist_pattern_order{Qx, Qy, Intensity, Error, Unused, DqParallel, DqPerpendicular, Shadow, Mask};
constexpr std::array old_nist_pattern_order{Qx, Qy, Intensity, Unused, DqX, DqY, Shadow};

std::size_t index_of(const Labels& labels, Quantity quantity) {
    const auto matches = [&](const Label& label) { return label.quantity == quantity; };
    return static_cast<std::size_t>(std::find_if(labels.begin(), labels.end(), matches) - labels.begin());
}

bool has(const Labels& labels, Quantity quantity) { return index_of(labels, quantity) < labels.size(); }
bool is_pattern(const Labels& labels) { return has(labels, Qx) && has(labels, Qy); }
bool is_complete(const Labels& labels) { return has(labels, Intensity) && (has(labels, Q) || is_pattern(labels)); }

/// Drops comment marks and an opening such as "The 6 columns are".
std::string_view heading_of(const Line& line) {
    constexpr std::string_view columns = "olumns";
    std::string_view text = uncommented(line.text);
    if (const std::size_t at = text.find(columns); at != std::string_view::npos) {
        text = trim(text.substr(at + columns.size()), " \t:=");
        if (text.starts_with("are")) text = trim(text.substr(3), " \t:");
    }
    return text.size() > longest_heading ? std::string_view() : trim(text, " |");
}

/// "I vs q" is a title.
bool is_prose(const Labels& labels) {
    return std::any_of(labels.begin(), labels.end(), [](const Label& label) {
        return is_one_of(fold(label.text), {"vs", "vs.", "versus", "against", "and", "of", "as", "is", "are", "the",
                                            "=", "for", "to", "by", "with", "from", "at"});
    });
}

Labels read_labels(std::string_view heading, std::string_view separator) {
    if (!contains(heading, separator) && separator != " ") return {};
    Labels labels;
    for (const std::string& text : split_labels(heading, separator)) {
        Label label = read_label(text);
        // "sigma(q)" is the error of I(q), unless that has a column already.
        if (label.quantity == Error && has(labels, Error) && contains(fold(text), "(q)") && !has(labels, Dq) &&
            index_of(labels, Error) + 1 == labels.size()) {
            label.quantity = Dq;
        }
        labels.push_back(std::move(label));
    }
    return is_prose(labels) ? Labels{} : labels;
}

std::size_t count_exact(const Labels& labels) {
    const auto is_exact = [](const Label& label) { return label.is_exact; };
    return static_cast<std::size_t>(std::count_if(labels.begin(), labels.end(), is_exact));
}

bool is_convincing(const Labels& labels) { return is_complete(labels) && 2 * count_exact(labels) >= labels.size(); }

/// Whether the known labels come in the order q, I, dI, dq.
bool is_customary(const Labels& labels) {
    std::size_t next = 0;
    for (const Label& label : labels) {
        if (label.quantity == Unknown || (next > 0 && label.quantity == curve_order[next - 1])) continue;
        if (next == curve_order.size()) break;
        if (label.quantity != curve_order[next++]) return false;
    }
    return true;
}

struct Names {
    Labels labels;
    std::size_t line = 0;  ///< index in the header
    bool lines_up = false;
};

/// Of the ways to split a line, the one that names the columns best.
std::optional<Names> names_in(const Table& table, std::size_t index) {
    const bool is_nearby = index + nearby_lines >= table.header.size();
    const std::string_view heading = heading_of(table.header[index]);
    std::optional<Names> best;
    int best_rank = 0;
    for (const std::string_view separator : separators) {
        Labels labels = read_labels(heading, separator);
        if (labels.size() < 2) continue;
        if (separator == "\t" && (labels.size() > table.width || table.separator != '\t')) {
            // Doubled tabs that only line the names up.
            const auto is_empty = [](const Label& label) { return label.text.empty(); };
            const auto first = std::find_if_not(labels.begin(), labels.end(), is_empty);
            labels.erase(std::remove_if(first, labels.end(), is_empty), labels.end());
        }
        const bool is_own_separator = table.separator != blanks && separator == std::string_view(&table.separator, 1);
        const bool lines_up = labels.size() == table.width || (is_own_separator && labels.size() > table.width);
        const bool starts_with_abscissa = labels[0].quantity == Q || labels[0].quantity == OtherAbscissa;
        const bool names_some = starts_with_abscissa || (separator != " " && count_exact(labels) > 0 &&
                                                         (has(labels, Q) || has(labels, Intensity)));
        int rank = 0;
        if (lines_up && (is_nearby ? is_complete(labels) : is_convincing(labels))) {
            rank = 3;
        } else if (is_convincing(labels) && (is_nearby || is_pattern(labels))) {
            rank = 2;
        } else if (is_nearby && (lines_up ? names_some : starts_with_abscissa && has(labels, Intensity))) {
            rank = 1;
        }
        if (rank <= best_rank) continue;
        best_rank = rank;
        best = Names{std::move(labels), index, lines_up};
    }
    return best;
}

/// The complete naming that is nearest to the rows, or else the nearest partial one.
std::optional<Names> find_names(const Table& table) {
    std::optional<Names> partial;
    for (std::size_t distance = 1; distance <= std::min(table.header.size(), lines_searched_for_names); ++distance) {
        auto names = names_in(table, table.header.size() - distance);
        if (names && is_complete(names->labels)) return names;
        if (!partial) partial = std::move(names);
    }
    return partial;
}

bool has_line_starting(Lines header, std::string_view opening) {
    return std::any_of(header.begin(), header.end(),
                       [&](const Line& line) { return trim(uncommented(line.text)).starts_with(opening); });
}

std::span<const Quantity> customary_order(const Table& table) {
    const std::size_t columns = table.width - table.first_column;
    if (has_line_starting(table.header, "ASCII data") && columns >= 3) {
        if (columns > old_nist_pattern_order.size()) return nist_pattern_order;
        if (columns == old_nist_pattern_order.size()) return old_nist_pattern_order;
        return std::span(nist_pattern_order).first(3);
    }
    if (columns == nist_curve_order.size() && has_line_starting(table.header, "LABEL:")) return nist_curve_order;
    return curve_order;
}

void assume_order(const Table& table, Labels& columns) {
    const auto order = customary_order(table);
    for (std::size_t index = 0; index < order.size() && table.first_column + index < columns.size(); ++index) {
        Label& label = columns[table.first_column + index];
        if (label.quantity == Unknown && !has(columns, order[index])) label.quantity = order[index];
    }
}

/// Takes units from a row of them below the names, or from one that stands alone.
void add_units_row(const Table& table, std::size_t first_line, Labels& columns) {
    for (const Line& line : table.header.subspan(first_line)) {
        for (const char separator : {table.separator, '\t', blanks}) {
            auto cells = split_fields(uncommented(line.text), separator);
            const std::size_t q = index_of(columns, is_pattern(columns) ? Qx : Q);
            if (q >= cells.size() || !conversion(cells[q], per_angstrom)) continue;
            for (std::size_t index = 0; index < std::min(cells.size(), columns.size()); ++index) {
                const bool is_usable = cells.size() >= columns.size() || parse_unit(cells[index]);
                if (columns[index].unit.empty() && is_usable) columns[index].unit = trim(cells[index], "[]");
            }
            return;
        }
    }
}

/// Keeps one column for each quantity: the first that is named exactly, or else the first.
void drop_repeats(Labels& columns) {
    std::map<Quantity, Label*> chosen;
    for (Label& label : columns) {
        if (label.quantity >= Unused) continue;
        const auto [entry, is_first] = chosen.emplace(label.quantity, &label);
        if (is_first) continue;
        Label* loser = label.is_exact && !entry->second->is_exact ? std::exchange(entry->second, &label) : &label;
        loser->quantity = Unknown;
    }
}

void apply_names(const Table& table, Names names, Layout& layout) {
    const Line& line = table.header[names.line];
    Labels& labels = names.labels;
    if (!names.lines_up && count_exact(labels) < labels.size()) {
        // Names of several words, split at the wrong places: only their order can be told.
        if (!is_customary(labels)) {
            fail_at(line, "the names ", quote(line.text), " cannot be matched with the ", table.width,
                    " columns; give each column one word");
        }
        assume_order(table, layout.columns);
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
    drop_repeats(labels);
    layout.is_named = is_complete(labels) && !is_short;
    if (!has(labels, Q) && !is_pattern(labels)) {
        Label& first = labels[table.first_column];
        if (first.quantity == OtherAbscissa) fail_at(line, "the abscissa is ", quote(first.text), ", and not q");
        if (first.quantity == Qx || first.quantity == Unused) first.quantity = Q;
    }
    if (!layout.is_named && is_customary(labels)) assume_order(table, labels);
    if (!is_complete(labels)) {
        fail_at(line, "none of the ", table.width, " columns under ", quote(line.text), " is known to hold ",
                has(labels, Intensity) ? "q" : "the intensity", "; name them q, I, dI and dq");
    }
    layout.columns = std::move(labels);
}

void note_doubtful_columns(const Table& table, Layout& layout) {
    constexpr std::size_t listed = 5;
    std::string list;
    std::size_t count = 0;
    for (std::size_t index = table.first_column; index < layout.columns.size(); ++index) {
        const Label& label = layout.columns[index];
        const bool is_assumed = !label.text.empty() && read_label(label.text).quantity == Unknown;
        if (is_assumed && (label.quantity == Error || label.quantity == Dq)) {
            layout.notices.push_back(message("column ", index + 1, " ", quote(label.text), " is taken as ",
                                             label.quantity == Error ? "dI" : "dq"));
        }
        if (label.quantity != Unknown || ++count > listed) continue;
        list += message(count > 1 ? ", " : "", index + 1, label.text.empty() ? "" : message(" ", quote(label.text)));
    }
    if (count == 0) return;
    layout.notices.push_back(message(count == 1 ? "column " : "columns ", list, count > listed ? " and more" : "",
                                     count == 1 ? " is" : " are", " not used"));
}

}  // namespace

bool names_columns(const Line& line) {
    const std::string_view heading = heading_of(line);
    return std::any_of(separators.begin(), separators.end(),
                       [&](std::string_view separator) { return is_convincing(read_labels(heading, separator)); });
}

Layout find_layout(const Table& table) {
    Layout layout{.columns = Labels(table.width)};
    std::size_t units_line = table.header.size() - std::min(table.header.size(), nearby_lines);
    if (auto names = find_names(table)) {
        units_line = names->line + 1;
        apply_names(table, std::move(*names), layout);
    } else {
        assume_order(table, layout.columns);
    }
    if (!is_complete(layout.columns)) fail_at(table.rows[0], "the rows need a column of q and one of intensity");
    add_units_row(table, units_line, layout.columns);
    note_doubtful_columns(table, layout);
    return layout;
}

}  // namespace clprog::sas::data
