#include <clprog/sas/data.hpp>

#include "columns/table.hpp"
#include "text/decode.hpp"
#include "text/fields.hpp"

#include <cmath>

namespace clprog::sas {
namespace data {
namespace {

/// Tables of weights are often typed by hand. So each row may end in a comment, and may use a comma or blanks.
std::string with_even_rows(std::string_view text) {
    std::string even(text);
    for (const Line& line : split_lines(text)) {
        const std::size_t mark = std::min(line.text.find('#'), line.text.size());
        // A spreadsheet's errors, such as #DIV/0!, are no comments.
        const std::string_view word = line.text.substr(mark, line.text.find_first_of(",; \t", mark) - mark);
        if (!word.empty() && is_missing(word)) fail_at(line, "{} is not a number", quote(word));
        std::string row(line.text.substr(0, mark));
        std::string spaced = row;
        std::ranges::replace(spaced, ',', blanks);
        const auto fields = split_fields(spaced, blanks);
        if (fields.size() == 2 && parse_number(fields[0]) && parse_number(fields[1])) row = spaced;
        row.resize(line.text.size(), blanks);
        even.replace(static_cast<std::size_t>(line.text.data() - text.data()), row.size(), row);
    }
    return even + '\n';
}

/// A weight table has no notices, so a damaged first or last row is an error rather than header or footer text.
void check_surroundings(const Table& table) {
    const auto is_number = [](std::string_view field) { return parse_number(field).has_value(); };
    for (const Line& line : table.header) {
        const auto has_number = [&](char separator) {
            return std::ranges::any_of(split_fields(line.text, separator), is_number);
        };
        if (has_number(table.separator) || has_number(',')) {
            fail_at(line, "{} is not a value and a weight; correct it, or start it with #", quote(line.text));
        }
    }
    if (!table.footer.empty()) fail_at(table.footer[0], "{} is not a value and a weight", quote(table.footer[0].text));
}

bool has_weights_first(const Table& table) {
    if (table.header.empty()) return false;
    const std::string heading = fold(table.header.back().text);
    const auto words = words_of(heading);
    const auto is_weight = [](std::string_view word) {
        return is_one_of(word, {"weight", "weights", "probability", "frequency", "fraction", "count", "counts"});
    };
    return words.size() > 1 && is_weight(words[0]) &&
           is_one_of(words[1],
                     {"value", "values", "size", "radius", "length", "thickness", "diameter", "angle", "offset"}) &&
           std::ranges::count_if(words, is_weight) == 1;
}

WeightTable parse_weight_table(std::string_view bytes) {
    const std::string text = with_even_rows(decode(bytes));
    const std::vector<Line> lines = split_lines(text);
    const std::vector<Table> tables = find_tables(lines);
    const Table& table = tables[0];
    if (tables.size() > 1) fail_at(tables[1].rows[0], "a second table starts here; keep one table in a file");
    check_surroundings(table);
    const std::size_t first = table.first_column;
    if (table.width != first + 2) fail_at(table.rows[0], "expected two numbers, a value and its weight");

    auto columns = read_values(table, {first, first + 1});
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        if (!std::isfinite(columns[first][row]) || !std::isfinite(columns[first + 1][row])) {
            fail_at(table.rows[row], "the value or its weight is missing or not finite");
        }
    }
    if (has_weights_first(table)) std::swap(columns[first], columns[first + 1]);
    return {std::move(columns[first]), std::move(columns[first + 1])};
}

}  // namespace
}  // namespace data

WeightTable read_weight_table(const std::filesystem::path& file) {
    try {
        return data::parse_weight_table(data::read_bytes(file));
    } catch (const DataError& error) {
        data::fail("{}: {}", file.string(), error.what());
    }
}

Profile read_profile(const std::filesystem::path& file) {
    auto [offset, weight] = read_weight_table(file);
    // A scan may have run in either direction.
    if (std::ranges::is_sorted(offset, std::greater())) {
        std::ranges::reverse(offset);
        std::ranges::reverse(weight);
    }
    return {std::move(offset), std::move(weight)};
}

}  // namespace clprog::sas
