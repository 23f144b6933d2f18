#include "text/fields.hpp"

#include "text/text.hpp"

#include <charconv>
#include <limits>

namespace clprog::sas::data {
namespace {

constexpr std::size_t longest_number = 400;  // "%f" of the largest double

constexpr bool is_blank(char c) { return c == ' ' || c == '\t'; }

std::string_view unquoted(std::string_view field) {
    field = trim(field);
    const bool is_quoted = field.size() >= 2 && (field[0] == '"' || field[0] == '\'') && field.back() == field[0];
    return is_quoted ? trim(field.substr(1, field.size() - 2)) : field;
}

std::size_t field_end(std::string_view text, char separator) {
    std::size_t at = std::min(text.find_first_not_of(' '), text.size());
    if (at < text.size() && text[at] == '"') {
        std::size_t closing = text.find('"', at + 1);
        while (closing != std::string_view::npos && text.substr(closing).starts_with("\"\"")) {
            closing = text.find('"', closing + 2);
        }
        if (closing != std::string_view::npos) at = closing;
    }
    while (at < text.size() && (separator == blanks ? !is_blank(text[at]) : text[at] != separator)) ++at;
    return at;
}

/// Rewrites "1,5", Fortran's "1.5D3" and its "1.5-100" (no room for the E) in C's form.
std::string respelt(std::string_view number) {
    std::string text(number);
    for (char& c : text) {
        if (c == ',') c = '.';
        if (c == 'd' || c == 'D' || c == 'E') c = 'e';
    }
    if (text.size() > 5 && contains(text, ".")) {
        const std::size_t sign = text.size() - 4;
        if ((text[sign] == '-' || text[sign] == '+') && is_digit(text[sign - 1])) text.insert(sign, 1, 'e');
    }
    return text;
}

}  // namespace

std::vector<std::string_view> split_fields(std::string_view line, char separator) {
    for (const std::string_view remark : {" # ", "\t# "}) line = line.substr(0, line.find(remark));
    std::vector<std::string_view> fields;
    fields.reserve(8);
    while (true) {
        if (separator == blanks) {
            while (!line.empty() && is_blank(line[0])) line.remove_prefix(1);
            if (line.empty()) return fields;
        }
        const std::size_t end = field_end(line, separator);
        fields.push_back(unquoted(line.substr(0, end)));
        if (end == line.size()) return fields;
        line.remove_prefix(end + 1);
    }
}

std::optional<double> parse_number(std::string_view field) {
    if (field.starts_with('+') && !field.starts_with("+-")) field.remove_prefix(1);
    if (field.empty() || field.size() > longest_number || field.ends_with(',')) return std::nullopt;

    double value = 0;
    const auto convert = [&value](std::string_view text) {
        const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
        return end == text.data() + text.size() ? error : std::errc::invalid_argument;
    };
    if (convert(field) == std::errc{}) return value;

    const std::string text = respelt(field);
    const std::errc error = convert(text);
    if (error == std::errc{}) return value;
    if (error == std::errc::result_out_of_range) {
        return contains(text, "e-") ? 0.0 : std::numeric_limits<double>::infinity();
    }
    const bool is_windows_nan = text.starts_with("1.#") || text.starts_with("-1.#");
    if (is_windows_nan) return std::numeric_limits<double>::quiet_NaN();
    return std::nullopt;
}

bool is_missing(std::string_view field) {
    // Fortran fills a field with stars when the number does not fit.
    return field.find_first_not_of("*-") == std::string_view::npos ||
           (field.size() < 8 && is_one_of(fold(field), {"n/a", "na", "null", "none", "#n/a", "#div/0!", "#value!",
                                                        "#num!", "#ref!", "#name?", "#null!"}));
}

std::string_view uncommented(std::string_view line) {
    const std::size_t first = std::min(line.find_first_not_of(" \t"), line.size());
    const std::size_t text = std::min(line.find_first_not_of("#%!/", first), line.size());
    return text == first ? line : line.substr(text);
}

}  // namespace clprog::sas::data
