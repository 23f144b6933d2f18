#include "columns/table.hpp"

#include "columns/dialect.hpp"
#include "columns/names.hpp"
#include "text/fields.hpp"

#include <cmath>
#include <cstdint>
#include <limits>

namespace clprog::sas::data {
namespace {

constexpr std::size_t longest_stray_run = 2;  // rows within a header or footer that only look like data

/// Rows with nothing but comments between them. `begin` and `end` index the lines.
struct Run {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<Line> rows{};
    std::size_t width = 0;
    bool is_named = false;
    bool has_header = false;  ///< names, or other text that starts a table
};

std::vector<Run> find_runs(Lines lines, const Dialect& dialect) {
    std::vector<Run> runs;
    bool is_broken = true;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const Shape shape = shape_of(lines[index], dialect.separator);
        if (!dialect.fits(shape)) {
            is_broken = is_broken || !shape.is_comment;
            continue;
        }
        const std::size_t gap = index - (runs.empty() ? 0 : runs.back().end);
        const Lines above = lines.first(index).last(std::min(gap, lines_searched_for_names));
        const bool is_named = std::any_of(above.begin(), above.end(), names_columns);
        if (is_broken || is_named) runs.push_back({.begin = index, .is_named = is_named});
        is_broken = false;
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
        fail_at(line, "{} interrupts the rows; remove it, or start it with #", quote(line.text));
    }
    for (std::size_t index = 0; index < std::min<std::size_t>(fields.size(), 64); ++index) {
        const std::uint64_t words = dialect.row.number_mask & ~(shape.number_mask | shape.missing_mask);
        if (((words >> index) & 1U) != 0) {
            fail_at(line, "{} in column {} is not a number", quote(fields[index]), index + 1);
        }
    }
    fail_at(line, "{} has {}{} where other rows have {}: it is damaged or cut short", quote(line.text), shape.numbers,
            shape.numbers == 1 ? " number" : " numbers", dialect.row.numbers);
}

bool starts_with_digit(const Line& line) { return is_digit(trim(line.text, " \t\"+-.")[0]); }

bool is_row_count(const Line& line) {
    return trim(line.text, " \t,;0123456789").empty() && words_of(line.text).size() == 1;
}

/// A damaged first or last row must not pass for header or footer text.
void check_neighbour(const Line& line, bool is_surely_row, const Dialect& dialect, Table& table) {
    const Shape shape = shape_of(line, dialect.separator);
    if (shape.is_comment) return;
    if (is_surely_row && shape.is_mostly_numbers() && (shape.words == 0 || shape.numbers > 1))
        refuse_row(line, dialect);
    if (starts_with_digit(line) || (shape.is_mostly_numbers() && shape.fields == dialect.row.fields)) {
        table.notices.push_back(fmt::format("line {}, {}, is not taken as data", line.number, quote(line.text)));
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

/// Looks at the lines of numbers just above the rows, and at the line just below.
void check_edges(Lines lines, const Run& run, bool is_last, const Dialect& dialect, Table& table) {
    Lines header = table.header;
    if (!header.empty() && is_row_count(header.back())) header = header.first(header.size() - 1);
    std::size_t first = header.size();
    std::size_t bare = 0;
    for (; first > 0; --first) {
        const Shape shape = shape_of(header[first - 1], dialect.separator);
        if (!shape.is_mostly_numbers() && !starts_with_digit(header[first - 1])) break;
        bare += shape.words == 0 ? 1 : 0;
    }
    const bool are_rows = bare > longest_stray_run || (first > 0 && names_columns(header[first - 1]));
    for (const Line& line : header.subspan(first)) check_neighbour(line, are_rows, dialect, table);

    // A lone whole number may count or number the next table.
    if (run.end < lines.size() && (is_last || !is_row_count(lines[run.end]))) {
        const Shape shape = shape_of(lines[run.end], dialect.separator);
        check_neighbour(lines[run.end], ((shape.number_mask >> table.first_column) & 1U) != 0, dialect, table);
    }
    check_last_number(table);
}

/// A header or footer may hold a table of its own, of another width.
void note_other_table(Lines lines, const Dialect& dialect, Table& table) {
    std::size_t count = 0;
    for (std::size_t index = 0; index < lines.size(); ++index) {
        const Shape shape = shape_of(lines[index], dialect.separator);
        count = shape.numbers > 1 && shape.words == 0 ? count + 1 : 0;
        if (count <= longest_stray_run) continue;
        table.notices.push_back(
            fmt::format("the table at line {} has other columns, and is not read", lines[index + 1 - count].number));
        return;
    }
}

/// Whether the text between two runs is the header of the second, and no damage.
bool starts_table(Lines lines, const Run& first, const Run& before, const Run& after, const Dialect& dialect) {
    const auto abscissa = [&](const Line& row) {
        const auto fields = split_fields(row.text, dialect.separator);
        return dialect.first_column() < fields.size() ? parse_number(fields[dialect.first_column()]).value_or(NAN)
                                                      : NAN;
    };
    const double end = abscissa(before.rows.back());
    if ((abscissa(after.rows[0]) - end) * (end - abscissa(before.rows[0])) < 0) return true;

    const auto opening = [](const Line& line) { return line.text.substr(0, line.text.find_first_of("0123456789:=")); };
    const Line& last_between = lines[after.begin - 1];
    return first.begin > 0 && !words_of(opening(last_between)).empty() &&
           opening(last_between) == opening(lines[first.begin - 1]);
}

/// Two runs with no column names between them are damage, unless one is a line or two of numbers in a header or footer.
void check_gap(Lines lines, const Run& before, const Run& after, bool has_stray, const Dialect& dialect) {
    const Line* culprit = nullptr;
    for (const Line& line : lines.subspan(before.end, after.begin - before.end)) {
        const Shape shape = shape_of(line, dialect.separator);
        if (shape.is_comment) continue;
        if (has_stray && !shape.is_mostly_numbers() && !starts_with_digit(line)) return;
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
            example_ = fmt::format("{} on line {}", quote(field), line.number);
        } else if (field[at] != mark_) {
            fail_at(line, "{} and {} differ in their decimal mark; use one mark, and no thousands separators",
                    quote(field), example_);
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
    const Run* first = nullptr;
    const Run* last = nullptr;  // the first and last runs so far that belong to a table
    for (std::size_t index = 0; index < runs.size(); ++index) {
        Run& run = runs[index];
        if (!is_stray(run)) {
            run.has_header = run.is_named || (last != nullptr && starts_table(lines, *first, *last, run, dialect));
            first = first != nullptr ? first : &run;
            last = &run;
        }
        if (index == 0 || run.has_header) continue;
        check_gap(lines, runs[index - 1], run, is_stray(runs[index - 1]) || is_stray(run), dialect);
    }

    std::vector<Table> tables;
    std::vector<std::string> strays;
    std::size_t header_begin = 0;
    for (Run& run : runs) {
        if (is_stray(run)) {
            if (tables.empty() && &run != &runs.back() && std::next(&run)->is_named) continue;
            for (const Line& row : run.rows) {
                strays.push_back(
                    fmt::format("line {} looks like data, but text separates it from the table", row.number));
            }
            continue;
        }
        if (!tables.empty() && !run.has_header) refuse_row(lines[header_begin], dialect);
        tables.push_back({.header = lines.subspan(header_begin, run.begin - header_begin),
                          .rows = std::move(run.rows),
                          .separator = dialect.separator,
                          .first_column = dialect.first_column(),
                          .width = run.width});
        check_edges(lines, run, &run == last, dialect, tables.back());
        note_other_table(tables.back().header, dialect, tables.back());
        header_begin = run.end;
    }
    tables.back().footer = lines.subspan(header_begin);
    note_other_table(tables.back().footer, dialect, tables.back());
    tables[0].notices.insert(tables[0].notices.end(), strays.begin(), strays.end());
    return tables;
}

Table part_of(const Table& table, Lines lines, std::size_t first_row, std::size_t end_row) {
    const Lines rows = Lines(table.rows).first(end_row).subspan(first_row);
    Table part{.header = table.header,
               .rows = {rows.begin(), rows.end()},
               .separator = table.separator,
               .first_column = table.first_column,
               .width = table.width,
               .notices = table.notices};
    if (first_row > 0) {
        part.header = {std::ranges::upper_bound(lines, table.rows[first_row - 1].number, {}, &Line::number),
                       std::ranges::lower_bound(lines, rows[0].number, {}, &Line::number)};
        part.notices.clear();
    }
    return part;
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
                fail_at(row, "{} in column {} is not a number", quote(field), column + 1);
            marks.see(field, row);
            list.push_back(number.value_or(std::numeric_limits<double>::quiet_NaN()));
        }
    }
    return values;
}

}  // namespace clprog::sas::data
