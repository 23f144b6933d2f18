// The text of ISIS's COLETTE and Mantid, also called RKH. A Fortran format ends each header.
#include "columns/labels.hpp"
#include "formats/counted_rows.hpp"
#include "text/fields.hpp"
#include "text/limits.hpp"

#include <cmath>

namespace clprog::sas::data {
namespace {

using enum Quantity;
using Values = std::vector<double>;

/// Like " 3 (F12.5,2E16.6)".
bool is_fortran_format(const Line& line) {
    const std::string_view text = trim(line.text);
    const std::string_view format = trim(text.substr(1));
    return is_digit(text[0]) && format.starts_with('(') && format.ends_with(')') && contains(format, ".") &&
           format.find_first_of("EFGefg") != std::string_view::npos;
}

/// The digit before the format: 1 for counts alone, 2 with q, and 3 with errors too.
char content_of(const Line& format) { return trim(format.text)[0]; }

bool ends_curve_header(Lines lines, std::size_t index) {
    return index >= 2 && is_fortran_format(lines[index]) && is_integers(lines[index - 2]) &&
           is_integers(lines[index - 1]);
}

/// Saving again to the same file appends a curve, with a header of its own.
std::vector<Measurement> read_curves(Lines lines, std::size_t format, const ReadOptions& options) {
    constexpr std::size_t title_lines = 2;
    std::vector<Measurement> curves;
    std::size_t header = 0;
    while (format < lines.size()) {
        if (content_of(lines[format]) == '1') fail_at(lines[format], "this ISIS file holds counts without q");
        std::size_t next = format + 3;
        while (next < lines.size() && !ends_curve_header(lines, next)) ++next;
        std::size_t end = lines.size();
        if (next < lines.size()) {
            const std::size_t between = next - format - 3;
            const std::size_t rows = std::min(count_in(lines[format - 2]), between);
            end = format + 1 + std::max(rows, between - std::min(between, title_lines));
        }
        curves.push_back(read_counted_rows(lines[format - 2], lines.first(end).subspan(format + 1), options));
        if (format > header + 2) curves.back().title = lines[format - 3].text;
        header = end;
        format = next;
    }
    return curves;
}

/// Takes an axis off the end of the header: a count, and that many edges or centres of the bins. Gives the centres.
Values take_axis(Lines& header, std::size_t bins, const Line& sizes) {
    Values axis;
    while (!header.empty() && axis.size() <= bins + 1) {
        const Line& line = header.back();
        header = header.first(header.size() - 1);
        const Values numbers = numbers_in(line);
        if (axis.size() >= bins && is_integers(line) && numbers == Values{static_cast<double>(axis.size())}) {
            std::ranges::reverse(axis);
            for (std::size_t bin = 0; axis.size() > bins && bin < bins; ++bin)
                axis[bin] = (axis[bin] + axis[bin + 1]) / 2;
            axis.resize(bins);
            return axis;
        }
        if (numbers.empty()) break;
        axis.insert(axis.end(), numbers.rbegin(), numbers.rend());
    }
    fail_at(sizes, "no axis of {} bins stands above this line of an ISIS pattern", bins);
}

/// The header names x, y and the intensity in three lines, each after a code: "6 q (1/Angstrom)".
std::string unit_of_axis(Lines header, std::size_t axis) {
    const auto has_code = [](const Line& line) { return is_digit(trim(line.text)[0]); };
    // The first line is free text, if it is not blank.
    const Lines below = header.subspan(!header.empty() && header[0].number == 1 ? 1 : 0);
    const Lines labels(std::ranges::find_if(below, has_code), below.end());
    if (labels.size() < 3) return {};
    const Line& line = labels[axis];
    const std::string_view text = trim(line.text);
    const Label label = read_label(text.substr(std::min(text.find_first_of(" \t"), text.size())));
    if (axis < 2 && label.quantity == OtherAbscissa) fail_at(line, "an axis is {}, and not q", quote(label.text));
    return label.unit;
}

Values read_pixels(Lines lines) {
    Values values;
    for (const Line& line : lines) {
        // A negative number that fills its field touches the one before.
        std::string spaced;
        for (const char c : line.text) {
            if (c == '-' && !spaced.empty() && is_digit(spaced.back())) spaced += blanks;
            spaced += c;
        }
        for (const std::string_view field : split_fields(spaced, blanks)) {
            const auto number = parse_number(field);
            if (!number && !is_missing(field)) fail_at(line, "{} is not a number", quote(field));
            values.push_back(number.value_or(NAN));
        }
    }
    return values;
}

/// Above the format stand the axes and a line "NX NY SCALE". Below it come all intensities, x fastest, then all errors.
Measurement read_pattern(Lines lines, std::size_t format) {
    const Line& sizes_line = lines[format - 1];
    const Values sizes = numbers_in(sizes_line);
    if (!(sizes[0] >= 1 && sizes[1] >= 1 && sizes[0] * sizes[1] <= max_points)) {
        fail_at(sizes_line, "these are not the sizes of a pattern within the limit of {} points", max_points);
    }
    Lines header = lines.first(format - 1);
    const Values y = take_axis(header, static_cast<std::size_t>(sizes[1]), sizes_line);
    const Values x = take_axis(header, static_cast<std::size_t>(sizes[0]), sizes_line);

    Values values = read_pixels(lines.subspan(format + 1));
    for (double& value : values) value *= sizes[2];
    const std::size_t pixels = x.size() * y.size();
    const std::size_t expected = content_of(lines[format]) == '3' ? 2 * pixels : pixels;
    if (values.size() != expected) {
        fail_at(sizes_line, "the header counts {} values, but {} follow{}", expected, values.size(),
                values.size() < expected ? ": the file is cut short" : "");
    }

    Measurement pattern;
    if (!header.empty() && numbers_in(header.back()).empty()) pattern.title = header.back().text;
    Column& qx = pattern.columns[Qx] = {.unit = unit_of_axis(header, 0)};
    Column& qy = pattern.columns[Qy] = {.unit = unit_of_axis(header, 1)};
    for (const double row : y) {
        qx.values.insert(qx.values.end(), x.begin(), x.end());
        qy.values.insert(qy.values.end(), x.size(), row);
    }
    const auto errors = values.begin() + static_cast<std::ptrdiff_t>(pixels);
    pattern.columns[Intensity] = {{values.begin(), errors}, unit_of_axis(header, 2)};
    if (errors != values.end()) pattern.columns[Error] = {{errors, values.end()}};
    return pattern;
}

}  // namespace

std::vector<Measurement> read_isis_curves(Lines lines, const ReadOptions& options) {
    for (std::size_t index = 0; index < std::min(lines.size(), longest_fixed_header); ++index) {
        if (ends_curve_header(lines, index)) return read_curves(lines, index, options);
    }
    return {};
}

std::vector<Measurement> read_isis_pattern(Lines lines) {
    for (std::size_t index = 1; index < lines.size(); ++index) {
        const bool is_one_field = is_fortran_format(lines[index]) && !contains(lines[index].text, ",");
        if (is_one_field && numbers_in(lines[index - 1]).size() == 3) return {read_pattern(lines, index)};
    }
    return {};
}

}  // namespace clprog::sas::data
