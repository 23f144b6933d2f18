#include "columns/dialect.hpp"

#include <map>
#include <set>

namespace clprog::sas::data {
namespace {

constexpr std::size_t sampled_lines = 1000;

Dialect try_separator(Lines lines, char separator) {
    Dialect dialect{.separator = separator};
    std::map<std::uint64_t, std::size_t> votes;
    std::set<std::size_t> field_counts;
    std::size_t most_votes = 0;
    for (std::size_t index = 0; index < lines.size(); index += 1 + lines.size() / sampled_lines) {
        const Shape shape = shape_of(lines[index], separator);
        if (std::popcount(shape.number_mask) < 2 || shape.is_comment) continue;
        // Bare numbers count most, so that a few rows outweigh a long header of settings.
        const bool starts_with_number = (shape.number_mask & 1U) != 0;
        const std::size_t weight = shape.words == 0 ? 16 : starts_with_number && shape.is_mostly_numbers() ? 4 : 1;
        if (separator == blanks && !shape.is_mostly_numbers()) continue;
        dialect.score += weight;
        if (shape.words == 0) field_counts.insert(shape.fields);
        votes[shape.number_mask] += weight;
        if (votes[shape.number_mask] >= most_votes) {
            most_votes = votes[shape.number_mask];
            dialect.row = shape;
        }
    }
    dialect.is_regular = field_counts.size() == 1;
    return dialect;
}

}  // namespace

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
    fail("no rows of two or more numbers were found; the last line, {}, is {}", last.number, quote(last.text));
}

}  // namespace clprog::sas::data
