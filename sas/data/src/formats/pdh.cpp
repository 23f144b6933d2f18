// Anton Paar's PDH.
#include "formats/counted_rows.hpp"

namespace clprog::sas::data {
namespace {

/// The unit of <column key="X"> in a PDH trailer. The trailer is regular enough to need no XML library.
std::string trailer_unit(std::string_view trailer, std::string_view axis) {
    const auto after = [](std::string_view text, std::string_view mark) {
        const std::size_t at = text.find(mark);
        return at == std::string_view::npos ? std::string_view() : text.substr(at + mark.size());
    };
    const std::string_view column = after(trailer, fmt::format("<column key=\"{}\"", axis));
    const std::string_view unit = after(column.substr(0, column.find("</column>")), "key=\"unit\">");
    return contains(unit, "<") ? std::string(trim(unit.substr(0, unit.find('<')))) : std::string();
}

}  // namespace

std::vector<Measurement> read_pdh(Lines lines, const ReadOptions& options) {
    for (std::size_t index = 0; index + 2 < std::min(lines.size(), longest_fixed_header); ++index) {
        if (!is_integers(lines[index]) || numbers_in(lines[index]).size() != 8 ||
            numbers_in(lines[index + 1]).size() != 5 || numbers_in(lines[index + 2]).size() != 5) {
            continue;
        }
        const Lines body = lines.subspan(index + 3);
        const auto is_markup = [](const Line& line) { return trim(line.text).starts_with('<'); };
        const auto rows_end = std::find_if(body.begin(), body.end(), is_markup);
        Measurement measurement = read_counted_rows(lines[index], {body.begin(), rows_end}, options);
        if (!measurement.has(Quantity::Q)) fail_at(lines[index], "a PDH file holds a curve, not a pattern");
        if (index > 0) measurement.title = lines[0].text;

        std::string trailer;
        for (const Line& line : Lines(rows_end, body.end())) trailer += line.text;
        for (const auto& [quantity, axis] : {std::pair{Quantity::Q, "X"}, std::pair{Quantity::Intensity, "Y"}}) {
            std::string& unit = measurement.columns.at(quantity).unit;
            if (unit.empty()) unit = trailer_unit(trailer, axis);
        }
        measurement.customary_q_unit = "1/nm";
        return {std::move(measurement)};
    }
    return {};
}

}  // namespace clprog::sas::data
