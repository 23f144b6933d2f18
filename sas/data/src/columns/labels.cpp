#include "columns/labels.hpp"

#include "columns/label_unit.hpp"
#include "columns/vocabulary.hpp"
#include "text/markup.hpp"
#include "text/text.hpp"
#include "text/units.hpp"

#include <array>

namespace clprog::sas::data {
namespace {

using enum Quantity;

constexpr std::size_t longest_label = 200;

/// The heading in lower case, with one spelling for what has several.
std::string normalised(std::string_view text) {
    static constexpr auto spellings = std::to_array<Replacement>({
        {"**", "^"},
        {"_over_", "/"},
        {" over ", "/"},
        {"squared", "^2"},
        {"_sq ", "^2"},
        {"sigmasq ", "sigma^2"},
        {"errsq ", "err^2"},
        {"dqsq ", "dq^2"},
        {" x 1", "*1"},
        {"+/-", " error "},
        {"(1sigma", "(sigma"},
        {"[1sigma", "[sigma"},
        {"full width at half maximum", "fwhm"},
        {"dsigma/domega", "dsigmadomega"},
        {"delta(q)", "dq"},
        {"(qx,qy)", " "},
        {"(qx, qy)", " "},
        {"i-di", "i+di"},
        {"distribution=true", ""},  // Mantid ends its line of names with one of these
        {"distribution=false", ""},
    });
    std::string name = fold(without_markup(text)) + ' ';  // so that a spelling can match only at the end
    for (const auto& [from, to] : spellings) replace_first(name, from, to);
    if (name.starts_with("d(q)")) name.replace(0, 4, "dq");
    return std::string(trim(name));
}

/// An abscissa is often known by its last word, as in "Radial distance" and "Lag time", or by its unit.
bool is_other_abscissa(Words words, std::string_view unit) {
    if (words.empty()) return false;
    return words[0].starts_with("2th") || words[0].starts_with("twotheta") || radians_in(unit) ||
           conversion(unit, angstrom) ||
           is_one_of(words.back(), {"angle", "theta", "distance", "radius", "spacing", "time", "pixel", "pixels",
                                    "channel", "energy", "wavelength", "position"});
}

/// A formula is never read, but what it is a formula of decides whether the file is of use without it.
void classify_formula(std::string_view name, Label& label) {
    const auto words = words_of(name);
    for (std::string_view word : words) {
        word.remove_prefix(std::min(word.find_first_not_of("0123456789"), word.size()));
        const Quantity quantity =
            is_one_of(word, {"logi", "lni", "lgi", "logiq", "lniq"}) ? Intensity : exact_quantity(word);
        if (quantity == Intensity) {
            label.quantity = Unused;
            label.is_exact = true;
            return;
        }
        if (quantity == Error || quantity == Dq) {
            label.obscured = quantity;
            return;
        }
    }
    label.is_ruled_out = true;
    const auto is_q = [](std::string_view word) { return is_one_of(word, {"q", "s", "logq", "lnq", "lgq"}); };
    if (std::ranges::any_of(words, is_q)) {
        label.quantity = OtherAbscissa;
        label.is_exact = true;
    }
}

int priority_of(const Label& label, Words words) {
    const std::string name = joined(words);
    if (label.quantity == Dq) {
        // Beside a width that is called sigma or resolution, a plain dq is the width of the bin.
        return contains(name, "sig") || contains(name, "res") ? 3 : 2;
    }
    if (!label.is_exact) return std::ranges::any_of(words, is_other_column) ? 0 : 1;
    const auto is_end = [&](std::string_view end) { return name.ends_with(end); };
    return std::ranges::any_of(std::array{"data", "exp", "obs", "meas", "measured"}, is_end) ? 3 : 2;
}

void classify_name(std::string_view name, Label& label) {
    auto words = words_of(name);
    if (!words.empty() && words.back() == "in") words.pop_back();
    const std::string whole = joined(words);
    label.quantity = exact_quantity(whole);
    label.is_exact = label.quantity != Unknown;
    if (!label.is_exact) label.quantity = likely_quantity(words);
    // "k (nm)" leaves out the reciprocal, as "q_nm" does.
    if ((label.quantity == Unknown || whole == "x") && is_other_abscissa(words, label.unit) &&
        !is_one_of(whole, {"k", "h"})) {
        label.quantity = OtherAbscissa;
    }
    label.priority = priority_of(label, words);
    label.is_generic = label.quantity == Error && is_uncertainty(whole);
    label.is_ruled_out = label.quantity == Unknown && std::ranges::any_of(words, is_other_column);
    // "res" is also short for a residual, so its values must bear it out.
    label.is_assumed = whole == "res";

    // A weight may be 1/sigma or 1/sigma^2. An undecodable character may be the exponent of sigma^2.
    // The 95% of "error 95%" may be a level of confidence.
    const bool is_unclear = is_error_or_width(label.quantity) &&
                            ((label.is_exact && contains(name, replacement_character)) || contains(name, "%"));
    if (is_unclear || is_one_of(whole, {"weight", "weights"})) {
        label = {.text = label.text, .obscured = is_unclear ? label.quantity : Error};
    }
}

}  // namespace

std::size_t index_of(const Labels& labels, Quantity quantity) {
    return static_cast<std::size_t>(std::ranges::find(labels, quantity, &Label::quantity) - labels.begin());
}

bool has(const Labels& labels, Quantity quantity) { return index_of(labels, quantity) < labels.size(); }
bool is_pattern(const Labels& labels) { return has(labels, Qx) && has(labels, Qy); }
bool is_complete(const Labels& labels) { return has(labels, Intensity) && (has(labels, Q) || is_pattern(labels)); }

std::size_t count_exact(const Labels& labels) {
    return static_cast<std::size_t>(std::ranges::count_if(labels, &Label::is_exact));
}

Label read_label(std::string_view text) {
    Label label{.text = std::string(trim(text))};
    if (text.size() > longest_label) return label;

    std::string name = normalised(label.text);
    if (is_function_call(words_of(name))) {
        classify_formula(name, label);
        return label;
    }
    for (const std::string_view argument : {"(q)", "(q)", "(s)"}) replace_first(name, argument);
    label.unit = take_unit(name);
    label.arithmetic = take_arithmetic(name);
    if (is_formula(name)) {
        classify_formula(name, label);
    } else {
        classify_name(name, label);
    }
    return label;
}

std::vector<std::string> split_labels(std::string_view line, std::string_view separator) {
    const bool is_blank = trim(separator, " ").empty();
    std::vector<std::string> labels;
    const auto add = [&](std::string_view piece) {
        piece = trim(piece, " \t\"'");
        if (is_blank && piece.empty()) return;
        const bool is_unit = is_blank && (bracket_step(piece[0]) > 0 || is_reciprocal_unit(piece) ||
                                          is_one_of(piece, {"/", "in", "a.u.", "%", "sr-1", "sr^-1"}) ||
                                          piece.starts_with("Distribution="));
        const bool is_squared_ratio = piece.starts_with('(') && contains(piece, ")^");
        const bool follows_slash = is_blank && !labels.empty() && labels.back().ends_with(" /");
        if (follows_slash || (is_unit && !is_squared_ratio && !labels.empty())) {
            labels.back() += fmt::format(" {}", piece);
        } else {
            labels.emplace_back(piece);
        }
    };

    int depth = 0;
    bool is_quoted = false;
    std::size_t start = 0;
    for (std::size_t at = 0; at < line.size(); ++at) {
        depth = std::max(0, depth + bracket_step(line[at]));
        is_quoted = is_quoted != (line[at] == '"');
        const bool is_tab = is_blank && line[at] == '\t';
        if (at < start || depth > 0 || is_quoted || !(is_tab || line.substr(at).starts_with(separator))) continue;
        add(line.substr(start, at - start));
        start = at + (is_tab ? 1 : separator.size());
    }
    add(line.substr(start));
    while (!labels.empty() && labels.back().empty()) labels.pop_back();
    return labels;
}

}  // namespace clprog::sas::data
