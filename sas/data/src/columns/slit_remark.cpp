#include "columns/slit_remark.hpp"

#include "columns/vocabulary.hpp"
#include "text/fields.hpp"
#include "text/markup.hpp"
#include "text/units.hpp"

namespace clprog::sas::data {
namespace {

/// Whether the word names one of the slits that shape the beam, whose size has nothing to do with q.
bool is_aperture(std::string_view word) {
    return is_one_of(word, {"guard", "source", "entrance", "exit", "aperture", "collimation", "collimator", "receiving",
                            "scatter", "antiscatter", "divergence", "soller"});
}

/// How many of the first words name this size: "dQl", "slit length" or "slit half height". 0 if they do not.
std::size_t words_naming(Words words, Quantity size) {
    std::string name;
    for (std::size_t count = 1; count <= std::min<std::size_t>(words.size(), 4); ++count) {
        const std::string_view word = words[count - 1];
        if (count > 1 && is_one_of(word, {"half", "smearing", "smeared"})) continue;
        name += word;
        for (const std::string_view instrument : {"usaxs", "usans"}) {
            if (name.starts_with(instrument) && name != instrument) name.erase(0, instrument.size());
        }
        if (exact_quantity(name) == size) return count;
    }
    return 0;
}

/// Reads what follows the name: " (1/nm): 0.3", " = 0.03 A^-1" or " of 0.03".
std::optional<StatedSlit> read_size(std::string_view text) {
    constexpr std::string_view gaps = " \t:=,;_\"'()[]";
    StatedSlit slit;
    while (!(text = trim(text, gaps)).empty()) {
        const std::string_view word = text.substr(0, text.find_first_of(" \t:=;\"'()[]"));
        const std::string_view digits = trim(word.substr(0, word.find_first_not_of("0123456789.,e+-")), ",");
        const std::string unit = leading_unit_of_length(text);
        if (!unit.empty()) {
            slit.unit = unit;
            text.remove_prefix(unit.size());
        } else if (const auto value = parse_number(digits.ends_with('.') ? trim(digits, ".") : digits)) {
            const std::string after = leading_unit_of_length(trim(text.substr(digits.size()), gaps));
            if (!after.empty()) slit.unit = after;
            slit.size = *value;
            return slit.size > 0 ? std::optional(slit) : std::nullopt;
        } else if (is_one_of(word, {"is", "was", "of", "in", "used", "q", "l", "w", "dql", "dqv", "dqw"})) {
            text.remove_prefix(word.size());
        } else {
            break;
        }
    }
    return std::nullopt;
}

}  // namespace

std::optional<StatedSlit> slit_in(const Line& line, Quantity size) {
    const std::string text = fold(without_markup(uncommented(line.text)));
    const auto words = words_of(text);
    for (std::size_t first = 0; first < words.size(); ++first) {
        if (!contains(words[first], "slit") && !words[first].starts_with("dq") && !words[first].starts_with("dx"))
            continue;
        const std::size_t count = words_naming(Words(words).subspan(first), size);
        // A bare "slit" is its length, if the unit shows that it is in q.
        const bool is_bare = count == 0 && words[first] == "slit" && size == Quantity::SlitLength;
        if (count == 0 && !is_bare) continue;

        const std::string_view last = words[is_bare ? first : first + count - 1];
        auto slit = read_size(std::string_view(last.data() + last.size(), text.data() + text.size()));
        const bool needs_unit =
            is_bare || (first > 0 && words[first].starts_with("slit") && is_aperture(words[first - 1]));
        if (!slit || (needs_unit && !conversion(slit->unit, per_angstrom))) continue;
        slit->place = fmt::format("on line {}", line.number);
        return slit;
    }
    return std::nullopt;
}

}  // namespace clprog::sas::data
