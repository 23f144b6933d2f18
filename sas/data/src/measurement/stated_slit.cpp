#include "measurement/stated_slit.hpp"

#include "text/text.hpp"
#include "text/units.hpp"

namespace clprog::sas::data {
namespace {

using enum Quantity;

constexpr double longest_likely_slit = 0.5;  // in 1/Å

/// Instruments also note the size of the slit itself, in millimetres.
bool is_in_q(const StatedSlit& slit) {
    return slit.unit.empty() ? slit.size < longest_likely_slit : conversion(slit.unit, per_angstrom).has_value();
}

bool has_value(const Measurement& measurement, Quantity quantity, auto test) {
    return measurement.has(quantity) && std::ranges::any_of(measurement.columns.at(quantity).values, test);
}

bool is_positive(double value) { return value > 0; }

bool has_slit(const Measurement& measurement) {
    return has_value(measurement, SlitLength, is_positive) ||
           has_value(measurement, Dq, [](double dq) { return dq < 0; });
}

/// Whether the word at this index is denied, as in "not yet desmeared" and "desmeared = no".
bool is_denied(std::span<const std::string_view> words, std::size_t index, std::string_view text) {
    std::size_t before = index;
    while (before > 0 && is_one_of(words[before - 1], {"yet", "been", "slit", "de"})) --before;
    if (before > 0 && is_one_of(words[before - 1], {"no", "not", "non", "never", "be"})) return true;

    const std::string_view rest(words[index].data() + words[index].size(), text.data() + text.size());
    return is_one_of(trim(rest.substr(0, rest.find_first_of(";,", 1)), " \t:=,;?\"'"), {"no", "false", "0"});
}

}  // namespace

// Indra marks desmeared data DSM, and smeared ones SMR.
std::optional<bool> says_desmeared(std::string_view text) {
    const std::string folded = fold(text);
    const auto words = words_of(folded);
    std::optional<bool> is_desmeared;
    for (std::size_t index = 0; index < words.size(); ++index) {
        const bool is_hyphenated = words[index] == "smeared" && index > 0 && words[index - 1] == "de";
        if (is_hyphenated || is_one_of(words[index], {"desmeared", "unsmeared", "dsm"})) {
            return !is_denied(words, index, folded);
        }
        if (is_one_of(words[index], {"smeared", "slitsmeared", "smr"})) is_desmeared = is_denied(words, index, folded);
    }
    return is_desmeared;
}

void add_stated_slit(const StatedSlit& length, const std::optional<StatedSlit>& width, Measurement& measurement) {
    if (!measurement.has(Q) || has_slit(measurement)) return;
    if (!is_in_q(length)) {
        measurement.notices.push_back(fmt::format(
            "the slit length {} is not in units of q, and is not used; --slit-length sets one", length.place));
        return;
    }
    const std::size_t rows = measurement.columns.at(Q).values.size();
    measurement.columns[SlitLength] = {std::vector<double>(rows, length.size), length.unit};
    if (width && is_in_q(*width) && !measurement.has(SlitWidth)) {
        measurement.columns[SlitWidth] = {std::vector<double>(rows, width->size), width->unit};
    }
}

void add_detector_slit(double length, const std::string& unit, std::string_view description, Measurement& measurement) {
    if (!(length > 0) || !measurement.has(Q) || has_slit(measurement)) return;
    const bool has_pinhole = has_value(measurement, Dq, is_positive);
    if (has_pinhole || says_desmeared(description).value_or(false)) {
        measurement.notices.push_back(
            fmt::format("the slit length of the detector is not used, since the curve {}; --slit-length sets one",
                        has_pinhole ? "has a pinhole resolution" : "is desmeared"));
        return;
    }
    add_stated_slit({length, unit, "of the detector"}, std::nullopt, measurement);
}

}  // namespace clprog::sas::data
