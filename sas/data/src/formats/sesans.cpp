#include "columns/table.hpp"
#include "formats/formats.hpp"
#include "text/fields.hpp"
#include "text/units.hpp"

#include <array>

namespace clprog::sas::data {
namespace {

constexpr std::string_view gaps = " \t,;\"";

/// The key-value lines above BEGIN_DATA.
class Settings {
public:
    explicit Settings(Lines lines) {
        for (const Line& line : lines) {
            const std::string_view text = trim(line.text, gaps);
            const std::size_t gap = std::min(text.find_first_of(gaps), text.size());
            values_[fold(text.substr(0, gap))] = {trim(text.substr(gap), gaps), line.number};
        }
    }

    /// The value, which is empty if the key is absent, and its place.
    [[nodiscard]] Line operator[](std::string_view key) const {
        const auto entry = values_.find(fold(key));
        return entry == values_.end() ? Line{} : entry->second;
    }

private:
    std::map<std::string, Line> values_;
};

double read_acceptance(const Settings& settings) {
    const Line angle = settings["Theta_zmax"];
    const Line unit = settings["Theta_zmax_unit"];
    if (unit.text.empty()) fail_at(angle, "Theta_zmax has no unit; add Theta_zmax_unit, as radians or degrees");
    const auto radians = radians_in(unit.text);
    if (!radians) fail_at(unit, "{} is not a unit of angle", quote(unit.text));
    const double acceptance = parse_number(angle.text).value_or(0) * *radians;
    if (!(acceptance > 0)) fail_at(angle, "Theta_zmax must be a positive number, not {}", quote(angle.text));
    return std::min(acceptance, std::numbers::pi / 2);
}

std::string length_unit(const Settings& settings, std::string_view key, Measurement& measurement) {
    const Line unit = settings[key];
    if (unit.text.empty()) {
        measurement.notices.push_back(fmt::format("there is no {}, so Å is assumed", key));
    } else if (!conversion(unit.text, angstrom)) {
        fail_at(unit, "{} is not a unit of length", quote(unit.text));
    }
    return std::string(unit.text);
}

void read_named_columns(const Table& table, const Line& names_line, Measurement& measurement) {
    std::string text = fold(uncommented(names_line.text));
    std::replace(text.begin(), text.end(), 'z', 's');  // "Depolarization"
    std::replace_if(text.begin(), text.end(), [](char c) { return c == ',' || c == ';'; }, blanks);
    const auto names = split_fields(text, blanks);
    if (names.size() != table.width) {
        fail_at(names_line, "{} columns are named, but the rows have {}", names.size(), table.width);
    }

    constexpr std::array<std::pair<std::string_view, Quantity>, 4> known{{{"SpinEchoLength", Quantity::SpinEchoLength},
                                                                          {"Depolarisation", Quantity::Intensity},
                                                                          {"Depolarisation_error", Quantity::Error},
                                                                          {"Wavelength", Quantity::Wavelength}}};
    std::vector<std::size_t> indices;
    std::map<std::size_t, Quantity> quantities;
    for (const auto& [name, quantity] : known) {
        const auto found = std::find(names.begin(), names.end(), fold(name));
        if (found == names.end() && quantity != Quantity::Error) fail_at(names_line, "there is no column {}", name);
        if (found == names.end()) continue;
        indices.push_back(static_cast<std::size_t>(found - names.begin()));
        quantities[indices.back()] = quantity;
    }
    for (auto& [index, values] : read_values(table, indices)) {
        measurement.columns[quantities[index]].values = std::move(values);
    }
}

}  // namespace

std::vector<Measurement> read_sesans(Lines lines) {
    const auto starts_with = [](std::string_view opening) {
        return [opening](const Line& line) { return trim(line.text, gaps).starts_with(opening); };
    };
    const auto begin_data = std::find_if(lines.begin(), lines.end(), starts_with("BEGIN_DATA"));
    const bool has_version = std::any_of(lines.begin(), begin_data, starts_with("FileFormatVersion"));
    const auto mentions_spin_echo = [](const Line& line) { return contains(line.text, "SpinEchoLength"); };
    if (!has_version && std::none_of(lines.begin(), lines.end(), mentions_spin_echo)) return {};
    if (lines.end() - begin_data < 3) fail("this SESANS file lacks BEGIN_DATA, or the names and rows after it");

    const Settings settings({lines.begin(), begin_data});
    if (const Line version = settings["FileFormatVersion"]; has_version && !version.text.starts_with('1')) {
        fail_at(version, "only version 1 of the SESANS format is read, not {}", quote(version.text));
    }
    const Line& names = begin_data[1];
    const std::vector<Table> tables = find_tables({begin_data + 2, lines.end()});
    if (tables.size() > 1 || tables[0].rows[0].number != begin_data[2].number) {
        const Line& odd = tables.size() > 1 ? tables[1].header[0] : begin_data[2];
        if (uncommented(odd.text) == odd.text || tables.size() > 1)
            fail_at(odd, "{} is not a whole row", quote(odd.text));
    }

    Measurement measurement{.title = std::string(settings["DataFileTitle"].text), .notices = tables[0].notices};
    read_named_columns(tables[0], names, measurement);
    measurement.columns[Quantity::SpinEchoLength].unit = length_unit(settings, "SpinEchoLength_unit", measurement);
    measurement.columns[Quantity::Wavelength].unit = length_unit(settings, "Wavelength_unit", measurement);
    measurement.columns[Quantity::Intensity].unit = settings["Depolarisation_unit"].text;
    if (settings["Theta_zmax"].text.empty()) {
        measurement.notices.emplace_back("there is no Theta_zmax, so the detector is taken to accept every angle");
    } else {
        measurement.acceptance = read_acceptance(settings);
    }
    return {std::move(measurement)};
}

}  // namespace clprog::sas::data
