// ISIS text and Anton Paar's PDH: a fixed header that counts the rows, then plain columns.
#include "formats/formats.hpp"
#include "limits.hpp"
#include "text/fields.hpp"

namespace clprog::sas::data {
namespace {

constexpr std::size_t longest_header = 8;  // five lines, and room for a user's own

/// The numbers of a line that has nothing else.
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

/// Like " 3 (F12.5,2E16.6)".
bool is_fortran_format(const Line& line) {
    const std::string_view text = trim(line.text);
    const std::string_view format = trim(text.substr(1));
    return is_digit(text[0]) && format.starts_with('(') && format.ends_with(')') && contains(format, ".") &&
           format.find_first_of("EFGefg") != std::string_view::npos;
}

Measurement read_counted_rows(const Line& count_line, Lines rows) {
    const std::vector<double> counts = numbers_in(count_line);
    if (counts.empty() || counts[0] < 0 || counts[0] > max_points) fail_at(count_line, "this is not a count of rows");
    const auto promised = static_cast<std::size_t>(counts[0]);
    if (rows.empty()) fail_at(count_line, "the header counts ", promised, " rows, but none follow");

    std::vector<Measurement> tables = read_columns(rows);
    if (tables.size() > 1) fail_at(count_line, "more than one table follows this header");
    Measurement& measurement = tables[0];
    const std::size_t found = measurement.columns.at(Quantity::Intensity).values.size();
    const std::string mismatch = message("the header counts ", promised, " rows, but ", found, " follow");
    if (found < promised) fail_at(count_line, mismatch, ": the file is cut short, or the count needs correcting");
    if (found > promised) measurement.notices.push_back(mismatch);
    return std::move(measurement);
}

/// The unit of <column key="X"> in a PDH trailer. The trailer is regular enough to need no XML library.
std::string trailer_unit(std::string_view trailer, std::string_view axis) {
    const auto after = [](std::string_view text, std::string_view mark) {
        const std::size_t at = text.find(mark);
        return at == std::string_view::npos ? std::string_view() : text.substr(at + mark.size());
    };
    const std::string_view column = after(trailer, message("<column key=\"", axis, "\""));
    const std::string_view unit = after(column.substr(0, column.find("</column>")), "key=\"unit\">");
    return contains(unit, "<") ? std::string(trim(unit.substr(0, unit.find('<')))) : std::string();
}

}  // namespace

std::optional<Measurement> read_isis(Lines lines) {
    for (std::size_t index = 0; index < lines.size(); ++index) {
        if (!is_fortran_format(lines[index])) continue;
        if (index < 2 || index >= longest_header || !is_integers(lines[index - 2]) || !is_integers(lines[index - 1])) {
            if (!contains(lines[index].text, "(8E")) continue;
            fail_at(lines[index], "ISIS 2D text is not read; save the pattern as NXcanSAS or as NIST Qx-Qy columns");
        }
        if (trim(lines[index].text)[0] == '1') fail_at(lines[index], "this ISIS file holds counts without q");
        Measurement measurement = read_counted_rows(lines[index - 2], lines.subspan(index + 1));
        if (index > 2) measurement.title = lines[index - 3].text;
        return measurement;
    }
    return std::nullopt;
}

std::optional<Measurement> read_pdh(Lines lines) {
    for (std::size_t index = 0; index + 2 < std::min(lines.size(), longest_header); ++index) {
        if (!is_integers(lines[index]) || numbers_in(lines[index]).size() != 8 ||
            numbers_in(lines[index + 1]).size() != 5 || numbers_in(lines[index + 2]).size() != 5) {
            continue;
        }
        const Lines body = lines.subspan(index + 3);
        const auto is_markup = [](const Line& line) { return trim(line.text).starts_with('<'); };
        const auto rows_end = std::find_if(body.begin(), body.end(), is_markup);
        Measurement measurement = read_counted_rows(lines[index], {body.begin(), rows_end});
        if (!measurement.has(Quantity::Q)) fail_at(lines[index], "a PDH file holds a curve, not a pattern");
        if (index > 0) measurement.title = lines[0].text;

        std::string trailer;
        for (const Line& line : Lines(rows_end, body.end())) trailer += line.text;
        measurement.columns.at(Quantity::Intensity).unit = trailer_unit(trailer, "Y");
        measurement.columns.at(Quantity::Q).unit = trailer_unit(trailer, "X");
        measurement.customary_q_unit = "1/nm";
        return measurement;
    }
    return std::nullopt;
}

}  // namespace clprog::sas::data
