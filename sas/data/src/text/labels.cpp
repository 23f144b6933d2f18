#include "text/labels.hpp"

#include "text/text.hpp"
#include "units.hpp"

#include <cmath>
#include <numbers>

namespace clprog::sas::data {
namespace {

using enum Quantity;

constexpr std::size_t longest_label = 200;
constexpr std::size_t npos = std::string_view::npos;

Quantity named(std::string_view name) {
    if (is_one_of(name, {"q", "modq", "absq", "qq", "qvalue", "qvalues", "qvec", "qvector", "qexp", "x", "s", "sexp",
                         "scatteringvector", "momentumtransfer", "wavevector"})) {
        return Q;
    }
    if (is_one_of(name, {"i", "iq", "int", "intensity", "intensities", "y", "counts", "signal", "iexp", "iobs",
                         "crosssection"})) {
        return Intensity;
    }
    if (name == "qx") return Qx;
    if (name == "qy") return Qy;
    if (is_one_of(name, {"qpar", "qpara", "qparall", "qparallel"})) return DqParallel;
    if (is_one_of(name, {"qperp", "qperpendicular"})) return DqPerpendicular;
    return Unknown;
}

bool is_spread(std::string_view word) {
    return is_one_of(word, {"err",    "error",  "errors",      "errorbar",      "sig",
                            "sigma",  "sd",     "esd",         "std",           "stdev",
                            "stddev", "stderr", "dev",         "deviation",     "standarddeviation",
                            "unc",    "uncert", "uncertainty", "uncertainties", "e"});
}

bool is_resolution(std::string_view word) { return is_one_of(word, {"res", "resol", "resolution"}); }

Quantity spread_of(Quantity quantity) {
    switch (quantity) {
        case Q:
            return Dq;
        case Intensity:
            return Error;
        case Qx:
            return DqX;
        case Qy:
            return DqY;
        default:
            return quantity;
    }
}

/// `name` is in lower case, without punctuation.
Quantity exact_quantity(std::string_view name) {
    if (const Quantity plain = named(name); plain != Unknown) {
        return plain == DqParallel || plain == DqPerpendicular ? Unused : plain;
    }
    if (is_spread(name)) return Error;
    if (is_resolution(name)) return Dq;
    if (is_one_of(name, {"dql", "dxl", "slitlength"})) return SlitLength;
    if (is_one_of(name, {"dqw", "dxw", "slitwidth"})) return SlitWidth;
    if (is_one_of(name, {"shadow", "shadowfactor", "fsubs"})) return Shadow;
    if (name == "mask") return Mask;
    if (is_one_of(name, {"qz", "meanq", "qmean", "qbar"})) return Unused;
    if (is_one_of(name, {"2theta", "2th", "twotheta", "tth", "theta", "angle", "chi", "phi", "azimuth", "r", "d",
                         "time", "tof", "wavelength", "lambda", "pixel", "channel", "spinecholength"})) {
        return OtherAbscissa;
    }
    const auto is_affix = [](std::string_view part) {
        return is_spread(part) || is_resolution(part) || is_one_of(part, {"d", "delta", "dsig"});
    };
    for (std::size_t cut = 1; cut < name.size(); ++cut) {
        const std::string_view head = name.substr(0, cut);
        const std::string_view tail = name.substr(cut);
        if (is_affix(head) && named(tail) != Unknown) return spread_of(named(tail));
        if (tail.size() > 1 && is_affix(tail) && named(head) != Unknown) return spread_of(named(head));
    }
    return Unknown;
}

/// Whether the heading is the logarithm or another function of a quantity, as "log10(q)" and "q^2" are.
bool is_transformed(std::string_view folded) {
    const auto words = words_of(folded);
    if (words.empty()) return false;
    const std::string_view first = words[0].substr(0, words[0].find_last_not_of("0123456789") + 1);
    const auto is_argument = [](std::string_view word) { return named(word) != Unknown; };
    if (is_one_of(first, {"log", "ln", "lg", "arcsinh"})) return std::ranges::any_of(words, is_argument);
    return is_one_of(first, {"logq", "lnq", "lgq", "logi", "lni", "lgi", "logiq", "lniq"}) || contains(folded, "q^2") ||
           contains(folded, "q**2") || contains(folded, "q^4");
}

/// An abscissa is often known by its last word, as in "Radial distance" and "Lag time", or by its unit.
bool is_other_abscissa(const std::vector<std::string_view>& words, std::string_view unit) {
    if (words.empty()) return false;
    return words[0].starts_with("2th") || words[0].starts_with("twotheta") || radians_in(unit) ||
           conversion(unit, angstrom) ||
           is_one_of(words.back(), {"angle", "theta", "distance", "radius", "spacing", "time", "pixel", "pixels",
                                    "channel", "energy", "wavelength", "position"});
}

/// For headings with words of their own, such as "I(q) sample 3" or "Error in intensity".
Quantity likely_quantity(std::vector<std::string_view> words) {
    for (auto& word : words) word = word.substr(0, word.find_last_not_of("0123456789") + 1);
    const auto any_word = [&](auto test) { return std::any_of(words.begin(), words.end(), test); };
    const auto has_word = [&](std::initializer_list<std::string_view> list) {
        return any_word([&](std::string_view word) { return is_one_of(word, list); });
    };
    if (words.empty() || has_word({"rel", "relative", "percent", "variance", "var", "log", "ln"})) return Unknown;
    if (any_word(is_resolution) || has_word({"dq"})) return Dq;
    if (any_word([](std::string_view word) { return word.size() > 1 && is_spread(word); }) ||
        has_word({"di", "idev"})) {
        return has_word({"q"}) ? Dq : Error;
    }
    if (is_one_of(words[0], {"i", "ifit", "icalc", "imodel"}) || has_word({"intensity", "int"})) return Intensity;
    if (words[0] == "q" || words.back() == "q" || has_word({"qvec", "qvector"})) return Q;
    return Unknown;
}

bool blank_out(std::string& text, std::string_view part) {
    const std::size_t at = text.find(part);
    if (at != npos) text.replace(at, part.size(), 1, ' ');
    return at != npos;
}

int bracket_step(char c) { return c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0; }

std::size_t closing_bracket(std::string_view text, std::size_t opening) {
    int depth = 0;
    for (std::size_t at = opening; at < text.size(); ++at) {
        depth += bracket_step(text[at]);
        if (depth == 0) return at;
    }
    return text.size();
}

/// Cuts the unit off a folded heading: "q (1/nm)", "q / nm-1", "q_nm^-1", "I [counts]", but not the I of "err(I)".
std::string take_unit(std::string& name) {
    std::string unit;
    for (std::size_t at = name.find_first_of("(["); at != npos; at = name.find_first_of("([", at + 1)) {
        const std::size_t length = closing_bracket(name, at) - at;
        const std::string inside(trim(std::string_view(name).substr(at + 1, length - 1)));
        if (is_one_of(inside, {"i", "y", "qx", "qy", "intensity"})) continue;
        if (unit.empty() || parse_unit(inside)) unit = inside;
        name.replace(at, length + 1, 1, ' ');
    }
    for (std::size_t at = 1; unit.empty() && at < name.size(); ++at) {
        if (is_alphanumeric(name[at - 1]) || !is_alphanumeric(name[at])) continue;
        const std::string tail = name.substr(at);
        // A plain length is a unit in "q_nm" and in "I/cm", but not in "sample A".
        const bool takes_length =
            name[at - 1] == '/' || is_one_of(name.substr(0, at - 1), {"q", "dq", "qx", "qy", "qvec", "qvector", "qres",
                                                                      "qresolution", "r", "d", "dspacing"});
        if (conversion(tail, angstrom) && !takes_length) continue;
        if (parse_unit(tail) || radians_in(tail) || is_one_of(tail, {"a.u.", "au"})) {
            unit = name[at - 1] == '/' && conversion(tail, angstrom) ? message("1/", tail) : tail;
            name.erase(at);
        }
    }
    return unit;
}

}  // namespace

std::size_t index_of(const Labels& labels, Quantity quantity) {
    const auto matches = [&](const Label& label) { return label.quantity == quantity; };
    return static_cast<std::size_t>(std::find_if(labels.begin(), labels.end(), matches) - labels.begin());
}

bool has(const Labels& labels, Quantity quantity) { return index_of(labels, quantity) < labels.size(); }
bool is_pattern(const Labels& labels) { return has(labels, Qx) && has(labels, Qy); }
bool is_complete(const Labels& labels) { return has(labels, Intensity) && (has(labels, Q) || is_pattern(labels)); }

std::size_t count_exact(const Labels& labels) {
    const auto is_exact = [](const Label& label) { return label.is_exact; };
    return static_cast<std::size_t>(std::count_if(labels.begin(), labels.end(), is_exact));
}

Label read_label(std::string_view text) {
    Label label{.text = std::string(trim(text))};
    if (text.size() > longest_label) return label;

    std::string name = fold(label.text);
    if (is_transformed(name)) {
        const auto is_intensity = [](std::string_view word) {
            return named(word) == Intensity || word.ends_with("i") || word.ends_with("iq");
        };
        label.quantity = std::ranges::any_of(words_of(name), is_intensity) ? Unused : OtherAbscissa;
        label.is_exact = true;
        return label;
    }
    for (const std::string_view argument : {"(q)", "(s)", "(qx,qy)", "(qx, qy)"}) blank_out(name, argument);
    if (blank_out(name, "fwhm")) label.scale = 1 / std::sqrt(8 * std::numbers::ln2);
    label.unit = take_unit(name);

    auto words = words_of(name);
    if (!words.empty() && words.back() == "in") words.pop_back();
    std::string joined;
    for (const std::string_view word : words) joined += word;
    label.quantity = joined.empty() && label.scale != 1 ? Dq : exact_quantity(joined);
    label.is_exact = label.quantity != Unknown;
    if (!label.is_exact) label.quantity = likely_quantity(words);
    if ((label.quantity == Unknown || joined == "x") && is_other_abscissa(words, label.unit)) {
        // "k (nm)" leaves out the reciprocal, as "q_nm" does.
        if (!is_one_of(joined, {"k", "h"})) label.quantity = OtherAbscissa;
    }
    if (label.quantity == Error && contains(name + label.unit, "%")) label.quantity = Unknown;
    return label;
}

std::vector<std::string> split_labels(std::string_view line, std::string_view separator) {
    const bool is_blank = trim(separator, " ").empty();
    std::vector<std::string> labels;
    const auto add = [&](std::string_view piece) {
        piece = trim(piece, " \t\"'");
        if (is_blank && piece.empty()) return;
        const bool is_unit = is_blank && (bracket_step(piece[0]) > 0 || piece == "/" || piece == "in" ||
                                          conversion(piece, per_angstrom) || piece == "a.u.");
        if (is_unit && !labels.empty()) {
            labels.back() += message(" ", piece);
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
