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

}  // namespace

// Indra marks desmeared data DSM, and smeared ones SMR.
std::optional<bool> says_desmeared(std::string_view text) {
    const std::string folded = fold(text);
    const auto words = words_of(folded);
    const auto has = [&](std::initializer_list<std::string_view> list) {
        return std::ranges::any_of(words, [&](std::string_view word) { return is_one_of(word, list); });
    };
    const bool is_denied = has({"no", "not", "false"}) || (words.size() == 2 && words[1] == "0");
    if (has({"dsm"})) return true;
    if (has({"desmeared", "unsmeared"}) || contains(folded, "de-smeared")) return !is_denied;
    if (has({"smr"})) return false;
    if (has({"smeared", "slitsmeared"})) return is_denied;
    return std::nullopt;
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
