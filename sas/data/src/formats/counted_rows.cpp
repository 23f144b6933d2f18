#include "formats/counted_rows.hpp"

#include "text/fields.hpp"
#include "text/limits.hpp"

namespace clprog::sas::data {

std::vector<double> numbers_in(const Line& line) {
    std::vector<double> numbers;
    for (const std::string_view field : split_fields(line.text, blanks)) {
        const auto number = parse_number(field);
        if (!number) return {};
        numbers.push_back(*number);
    }
    return numbers;
}

bool is_integers(const Line& line) { return trim(line.text, " \t-0123456789").empty(); }

std::size_t count_in(const Line& line) {
    const std::vector<double> counts = numbers_in(line);
    if (counts.empty() || counts[0] < 0 || counts[0] > max_points) fail_at(line, "this is not a count of rows");
    return static_cast<std::size_t>(counts[0]);
}

Measurement read_counted_rows(const Line& count_line, Lines rows, const ReadOptions& options) {
    const std::size_t expected = count_in(count_line);
    if (rows.empty()) fail_at(count_line, "the header counts {} rows, but none follow", expected);

    std::vector<Measurement> tables = read_columns(rows, options, Order::Defined);
    if (tables.size() > 1) fail_at(count_line, "more than one table follows this header");
    Measurement& measurement = tables[0];
    const std::size_t found = measurement.columns.at(Quantity::Intensity).values.size();
    const std::string mismatch = fmt::format("the header counts {} rows, but {} follow", expected, found);
    if (found < expected) fail_at(count_line, "{}: the file is cut short, or the count needs correcting", mismatch);
    if (found > expected) measurement.notices.push_back(mismatch);
    return std::move(measurement);
}

}  // namespace clprog::sas::data
