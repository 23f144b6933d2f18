#include "columns/names.hpp"

#include "text/fields.hpp"
#include "text/markup.hpp"

#include <array>

namespace clprog::sas::data {
namespace {

using enum Quantity;

constexpr std::array<std::string_view, 7> separators{"|", "\t", ";", " - ", ",", "  ", " "};
constexpr std::size_t longest_heading = 20'000;

/// Drops comment marks and an opening such as "The 6 columns are" or "Data in order of:".
std::string heading_of(const Line& line) {
    constexpr std::string_view columns = "olumns";
    const std::string plain = without_markup(uncommented(line.text));
    std::string_view text = plain;
    if (const std::size_t at = text.find(columns); at != std::string_view::npos) {
        text = trim(text.substr(at + columns.size()), " \t:=");
        if (text.starts_with("are")) text = trim(text.substr(3), " \t:");
    }
    if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
        const std::string opening = fold(text.substr(0, colon));
        if (contains(opening, "data") || contains(opening, "order") || contains(opening, "format")) {
            text = trim(text.substr(colon + 1));
        }
    }
    return text.size() > longest_heading ? "" : std::string(trim(text, " |"));
}

/// "I vs q" is a title.
bool is_prose(const Labels& labels) {
    return std::any_of(labels.begin(), labels.end(), [](const Label& label) {
        return is_one_of(fold(label.text), {"vs", "vs.", "versus", "against", "and", "of", "as", "is", "are", "the",
                                            "=", "for", "to", "by", "with", "from", "at"});
    });
}

/// "Wavelength: 1.54 A" names no columns.
bool is_setting(const Labels& labels) {
    const auto starts_with_number = [](const Label& label) {
        return parse_number(label.text.substr(0, label.text.find(' '))).has_value();
    };
    const auto has_mark = [](const Label& label) { return label.text.find_first_of(":=") != std::string::npos; };
    return std::ranges::any_of(labels, has_mark) || starts_with_number(labels[1]);
}

/// A spreadsheet's "A B C D", or Origin's "A(X) B(Y) C(yEr)".
bool is_column_letters(const Labels& labels) {
    char letter = 'A';
    return std::ranges::all_of(labels, [&](const Label& label) {
        return label.text.substr(0, label.text.find('(')) == std::string(1, letter++);
    });
}

/// "sigma(q)" is the error of I(q), unless another column is.
void find_error_of_q(Labels& labels) {
    const auto is_of_q = [](const Label& label) { return label.is_generic && contains(fold(label.text), "(q)"); };
    const auto last = std::ranges::find_if(labels.rbegin(), labels.rend(), is_of_q);
    if (last == labels.rend() || has(labels, Dq) || std::ranges::count(labels, Error, &Label::quantity) != 2 ||
        std::ranges::count(labels, Intensity, &Label::quantity) > 1) {
        return;
    }
    last->quantity = Dq;
    last->is_generic = false;
}

Labels read_labels(std::string_view heading, std::string_view separator) {
    if (!contains(heading, separator) && separator != " ") return {};
    Labels labels;
    for (const std::string& text : split_labels(heading, separator)) labels.push_back(read_label(text));
    find_error_of_q(labels);
    return is_prose(labels) || is_column_letters(labels) ? Labels{} : labels;
}

bool is_convincing(const Labels& labels) { return is_complete(labels) && 2 * count_exact(labels) >= labels.size(); }

/// A title may start with "Time" or "Angle" too, so the rest of the line must look like names too.
bool names_other_abscissa(const Labels& labels) {
    const Label& first = labels[0];
    if (first.quantity != OtherAbscissa || is_setting(labels)) return false;
    const auto is_plain_word = [](const Label& label) {
        return label.quantity == Unknown && label.text.size() > 2 && std::ranges::all_of(label.text, is_letter);
    };
    const bool is_title = labels.size() > 2 && std::all_of(labels.begin() + 1, labels.end(), is_plain_word);
    return (first.is_exact && !is_title) || !first.unit.empty() || contains(first.text, "(") || has(labels, Intensity);
}

/// Of the ways to split a line, the one that names the columns best.
std::optional<Names> names_in(const Table& table, std::size_t index) {
    const bool is_nearby = index + nearby_lines >= table.header.size();
    const std::string heading = heading_of(table.header[index]);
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
        const bool starts_with_abscissa = labels[0].quantity == Q || names_other_abscissa(labels);
        const bool names_some = starts_with_abscissa || (separator != " " && count_exact(labels) > 0 &&
                                                         (has(labels, Q) || has(labels, Intensity)));
        int rank = 0;  // 3: a complete naming that lines up; 2: a complete one; 1: a partial one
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

/// Fit2D names the abscissa in one line, and the intensity in the next.
std::optional<Names> stacked_names(const Table& table) {
    const std::size_t size = table.header.size();
    for (std::size_t index = size - std::min(size, nearby_lines + 1); index + 1 < size; ++index) {
        Labels labels{read_label(heading_of(table.header[index])), read_label(heading_of(table.header[index + 1]))};
        const bool is_abscissa = labels[0].quantity == Q || labels[0].quantity == OtherAbscissa;
        if (!is_abscissa || labels[1].quantity != Intensity || !labels[1].is_exact || is_setting(labels)) continue;
        return Names{std::move(labels), index, table.width == 2};
    }
    return std::nullopt;
}

}  // namespace

bool names_columns(const Line& line) {
    const std::string heading = heading_of(line);
    return std::any_of(separators.begin(), separators.end(),
                       [&](std::string_view separator) { return is_convincing(read_labels(heading, separator)); });
}

std::optional<Names> find_names(const Table& table) {
    std::optional<Names> partial;
    for (std::size_t distance = 1; distance <= std::min(table.header.size(), lines_searched_for_names); ++distance) {
        auto names = names_in(table, table.header.size() - distance);
        if (names && is_complete(names->labels)) return names;
        if (!partial) partial = std::move(names);
    }
    auto stacked = stacked_names(table);
    return stacked ? std::move(stacked) : std::move(partial);
}

std::optional<Names> find_any_names(const Table& table) {
    if (auto names = find_names(table); names || table.header.empty()) return names;
    for (const std::string_view separator : separators) {
        Labels labels = read_labels(heading_of(table.header.back()), separator);
        if (labels.size() == table.width) return Names{std::move(labels), table.header.size() - 1, true};
    }
    return std::nullopt;
}

}  // namespace clprog::sas::data
