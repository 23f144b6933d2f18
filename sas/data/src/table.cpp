#include "table.hpp"

#include "fields.hpp"
#include "layout.hpp"

#include <bit>
#include <cstdint>
#include <limits>
#include <set>

namespace clprog::sas::data {
namespace {

constexpr std::size_t sampled_lines = 1000;
constexpr std::size_t longest_stray_run = 2;  // rows within a header or footer that only look like data

/// What kinds of field a line has. The masks cover its first 64 fields.
struct Shape {
    std::uint64_t number_mask = 0;
    std::uint64_t missing_mask = 0;
    std::size_t numbers = 0;
    std::size_t words = 0;
    std::size_t fields = 0;
    std::size_t width = 0;
    bool is_comment = false;

    [[nodiscard]] bool is_mostly_numbers() const { return numbers > 0 && numbers >= words && !is_comment; }
};

Shape shape_of(const Line& line, char separator) {
    const auto fields = split_fields(line.text, separator);
    Shape shape{.fields = fields.size()};
    shape.is_comment = uncommented(line.text).size() < line.text.size() &&
                       (fields.empty() || fields[0].empty() || !is_missing(fields[0]));
    for (std::size_t index = 0; index < fields.size(); ++index) {
        const std::uint64_t bit = index < 64 ? std::uint64_t{1} << index : 0;
        if (parse_number(fields[index])) {
            shape.number_mask |= bit;
            ++shape.numbers;
        } else if (is_missing(fields[index])) {
            shape.missing_mask |= bit;
        } else {
            ++shape.words;
        }
        if (!fields[index].empty()) shape.width = index + 1;
    }
    return shape;
}

/// How a separator fares on a sample of the lines.
struct Dialect {
    char separator = 0;
    std::size_t score = 0;
    Shape row{};              ///< the commonest
    bool is_regular = false;  ///< all lines of bare numbers have as many fields

    [[nodiscard]] std::size_t first_column() const { return std::countr_zero(row.number_mask); }

    [[nodiscard]] bool fits(const Shape& shape) const {
        const bool is_complete = (row.number_mask & ~(shape.number_mask | shape.missing_mask)) == 0;
        const bool has_no_more = (shape.number_mask & ~row.number_mask) == 0 && shape.numbers <= row.numbers;
        const bool is_aligned = (separator != blanks || shape.words + row.words == 0) && shape.fields == row.fields;
        return !shape.is_comment && shape.numbers > 0 && is_complete && (has_no_more || is_aligned);
    }
};

Dialect try_separator(Lines lines, char separator) {
    Dialect dialect{.separator = separator};
    std::map<std::uint64_t, std::size_t> votes;
    std::set<std::size_t> field_counts;
    std::size_t most_votes = 0;
    for (std::size_t index = 0; index < lines.size(); index += 1 + lines.size() / sampled_lines) {
        const Shape shape = shape_of(lines[index], separator);
        if (std::popcount(shape.number_mask) < 2 || shape.is_comment) continue;
        // Bare numbers count most, so that a few rows outvote a long header of settings.
        const bool starts_with_number = (shape.number_mask & 1U) != 0;
        const std::size_t weight = shape.words == 0 ? 16 : starts_with_number && shape.is_mostly_numbers() ? 4 : 1;
        if (separator == blanks && !shape.is_mostly_numbers()) continue;
        dialect.score += weight;
        if (shape.words == 0) field_counts.insert(shape.fields);
        if ((votes[shape.number_mask] += weight) >= most_votes) {
            most_votes = votes[shape.number_mask];
            dialect.row = shape;
        }
    }
    dialect.is_regular = field_counts.size() == 1;
    return dialect;
}

Dialect choose_dialect(Lines lines) {
    Dialect best = try_separator(lines, '\t');
    const Dialect spaced = try_separator(lines, blanks);
    // Tabs may mark empty cells, or merely line up the columns.
    const bool tabs_line_up = !best.is_regular || ((best.row.number_mask >> best.first_column()) & 2U) == 0;
    if (spaced.score > best.score || (spaced.score == best.score && spaced.is_regular && tabs_line_up)) best = spaced;
    for (const char separator : {';', '|', ','}) {
        const Dialect other = try_separator(lines, separator);
        if (other.score > best.score) best = other;
    }
    if (best.score > 0) return best;

    if (lines.empty()) fail("the file holds no data");
    const Line& last = lines.back();
    fail("no rows of two or more numbers were found; the last line, ", last.number, ", is ", quote(last.text));
}

/// Rows with nothing but comments between them. `begin` and `end` index the lines.
struct Run {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<Line> rows{};
    std::size_t width = 0;
    bool is_named = false;
};

std::vector<Run> find_runs(Lines lines, const Dialect& dialect) {
    std::vector<Run> runs;
    bool is_broken = true;
    bool is_named = false;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const Shape shape = shape_of(lines[index], dialect.separator);
        if (!dialect.fits(shape)) {
            is_named = is_named || (!shape.is_mostly_numbers() && names_columns(lines[index]));
            is_broken = is_broken || is_named || !shape.is_comment;
            continue;
        }
        if (is_broken) runs.push_back({.begin = index, .is_named = is_named});
        is_broken = is_named = false;
        Run& run = runs.back();
        run.end = index + 1;
        run.rows.push_back(lines[index]);
        run.width = std::max(run.width, shape.width);
    }
    return runs;
}

[[noreturn]] void refuse_row(const Line& line, const Dialect& dialect) {
    const auto fields = split_fields(line.text, dialect.separator);
    const Shape shape = shape_of(line, dialect.separator);
    if (shape.numbers == 0) {
        fail_at(line, quote(line.text), " interrupts the rows; remove it, or name the columns to start a new data set");
    }
    for (std::size_t index = 0; index < std::min<std::size_t>(fields.size(), 64); ++index) {
        const std::uint64_t words = dialect.row.number_mask & ~(shape.number_mask | shape.missing_mask);
        if (((words >> index) & 1U) != 0) {
            fail_at(line, quote(fields[index]), " in column ", index + 1, " is not a number");
        }
    }
    fail_at(line, quote(line.text), " has ", shape.numbers, shape.numbers == 1 ? " number" : " numbers",
            " where other rows have ", dialect.row.numbers, ": it is damaged or cut short");
}

bool is_row_count(const Line& line) {
    return trim(line.text, " \t,;0123456789").empty() && words_of(line.text).size() == 1;
}

/// A damaged first or last row must not pass for header or footer text.
void check_neighbour(const Line& line, bool is_surely_row, const Dialect& dialect, Table& table) {
    const Shape shape = shape_of(line, dialect.separator);
    if (shape.is_comment) return;
    if (is_surely_row && shape.is_mostly_numbers() && (shape.words == 0 || shape.numbers > 1))
        refuse_row(line, dialect);
    if (shape.is_mostly_numbers() || is_digit(trim(line.text, " \t\"+-.")[0])) {
        table.notices.push_back(message("line ", line.number, ", ", quote(line.text), ", is not taken as data"));
    }
}

/// Catches a file that was cut within its last number, where all rows are printed alike.
void check_last_number(const Table& table) {
    constexpr std::size_t enough_rows = 20;
    if (table.rows.back().is_ended || table.rows.size() <= enough_rows) return;
    const auto length_after_mark = [&](const Line& row) {
        const std::string_view field = split_fields(row.text, table.separator).back();
        return field.size() - std::min(field.find_first_of(".,"), field.size());
    };
    const Lines before = Lines(table.rows).first(table.rows.size() - 1);
    const std::size_t usual = length_after_mark(before[0]);
    if (length_after_mark(table.rows.back()) < usual && is_digit(table.rows.back().text.back()) &&
        std::all_of(before.begin(), before.end(), [&](const Line& row) { return length_after_mark(row) == usual; })) {
        fail_at(table.rows.back(), "the file is cut short within its last number; if it is whole, end the line");
    }
}

void check_edges(Lines lines, const Run& run, const Dialect& dialect, Table& table) {
    if (!table.header.empty() && !is_row_count(table.header.back())) {
        const bool follows_names = table.header.size() > 1 && names_columns(table.header[table.header.size() - 2]);
        check_neighbour(table.header.back(), follows_names, dialect, table);
    }
    if (run.end < lines.size()) {
        const Shape shape = shape_of(lines[run.end], dialect.separator);
        check_neighbour(lines[run.end], ((shape.number_mask >> table.first_column) & 1U) != 0, dialect, table);
    }
    check_last_number(table);
}

/// Two runs with no column names between them: one must be a short stray, set off by real text.
void check_gap(Lines lines, const Run& before, const Run& after, bool has_stray, const Dialect& dialect) {
    const Line* culprit = nullptr;
    for (const Line& line : lines.subspan(before.end, after.begin - before.end)) {
        const Shape shape = shape_of(line, dialect.separator);
        if (shape.is_comment) continue;
        if (has_stray && !shape.is_mostly_numbers() && !is_digit(trim(line.text, " \t\"+-.")[0])) return;
        if (culprit == nullptr) culprit = &line;
    }
    if (culprit != nullptr) refuse_row(*culprit, dialect);
}

/// With both marks in use, "1,234" or "1.234" could be a thousand times off.
class DecimalMarks {
public:
    void see(std::string_view field, const Line& line) {
        const std::size_t at = field.find_first_of(".,");
        if (at == std::string_view::npos) return;
        if (mark_ == 0) {
            mark_ = field[at];
            example_ = message(quote(field), " on line ", line.number);
        } else if (field[at] != mark_) {
            fail_at(line, quote(field), " and ", example_,
                    " differ in their decimal mark; use one mark, and no thousands separators");
        }
    }

private:
    char mark_ = 0;
    std::string example_;
};

}  // namespace

std::vector<Table> find_tables(Lines lines) {
    const Dialect dialect = choose_dialect(lines);
    std::vector<Run> runs = find_runs(lines, dialect);
    std::size_t longest = 0;
    for (const Run& run : runs) longest = std::max(longest, run.rows.size());
    const auto is_stray = [&](const Run& run) {
        return !run.is_named && run.rows.size() <= longest_stray_run && run.rows.size() < longest;
    };
    for (std::size_t index = 1; index < runs.size(); ++index) {
        if (runs[index].is_named) continue;
        check_gap(lines, runs[index - 1], runs[index], is_stray(runs[index - 1]) || is_stray(runs[index]), dialect);
    }

    std::vector<Table> tables;
    std::vector<std::string> strays;
    std::size_t header_begin = 0;
    for (Run& run : runs) {
        if (is_stray(run)) {
            if (tables.empty() && &run != &runs.back() && std::next(&run)->is_named) continue;
            for (const Line& row : run.rows) {
                strays.push_back(message("line ", row.number, " looks like data, but text parts it from the table"));
            }
            continue;
        }
        if (!tables.empty() && !run.is_named) refuse_row(lines[header_begin], dialect);
        tables.push_back({.header = lines.subspan(header_begin, run.begin - header_begin),
                          .rows = std::move(run.rows),
                          .separator = dialect.separator,
                          .first_column = dialect.first_column(),
                          .width = run.width});
        check_edges(lines, run, dialect, tables.back());
        header_begin = run.end;
    }
    tables[0].notices.insert(tables[0].notices.end(), strays.begin(), strays.end());
    return tables;
}

std::map<std::size_t, std::vector<double>> read_values(const Table& table, const std::vector<std::size_t>& columns) {
    std::map<std::size_t, std::vector<double>> values;
    for (const std::size_t column : columns) values[column].reserve(table.rows.size());
    DecimalMarks marks;
    for (const Line& row : table.rows) {
        const auto fields = split_fields(row.text, table.separator);
        for (auto& [column, list] : values) {
            const std::string_view field = column < fields.size() ? fields[column] : std::string_view();
            const auto number = parse_number(field);
            if (!number && !is_missing(field))
                fail_at(row, quote(field), " in column ", column + 1, " is not a number");
            marks.see(field, row);
            list.push_back(number.value_or(std::numeric_limits<double>::quiet_NaN()));
        }
    }
    return values;
}

}  // namespace clprog::sas::data
