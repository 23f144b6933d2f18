#include "text/text.hpp"

#include "text/limits.hpp"

#include <array>
#include <utility>

namespace clprog::sas::data {
namespace {

constexpr unsigned byte(char c) { return static_cast<unsigned char>(c); }

}  // namespace

std::string replace_symbols(std::string_view text, std::span<const Replacement> replacements) {
    std::string result;
    result.reserve(text.size());
    while (!text.empty()) {
        const auto starts_text = [&](const Replacement& entry) { return text.starts_with(entry.first); };
        const auto match = byte(text[0]) < 0x80 ? replacements.end()
                                                : std::find_if(replacements.begin(), replacements.end(), starts_text);
        if (match == replacements.end()) {
            result += text[0];
            text.remove_prefix(1);
        } else {
            result += match->second;
            text.remove_prefix(match->first.size());
        }
    }
    return result;
}

bool replace_first(std::string& text, std::string_view part, std::string_view replacement) {
    const std::size_t at = text.find(part);
    if (at != std::string::npos) text.replace(at, part.size(), replacement);
    return at != std::string::npos;
}

std::vector<Line> split_lines(std::string_view text) {
    std::vector<Line> lines;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const auto end = std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
        const Line line{{text.begin(), end}, number, end != text.end()};
        if (line.text.size() > max_line_bytes) fail_at(line, "longer than the limit of {} bytes", max_line_bytes);
        if (std::any_of(text.begin(), end, [](char c) { return is_alphanumeric(c) || byte(c) >= 0x80; })) {
            if (lines.size() == max_points) fail("more lines than the limit of {}", max_points);
            lines.push_back(line);
        }
        text.remove_prefix(line.text.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : line.is_ended ? 1 : 0);
    }
    return lines;
}

std::string fold(std::string_view text) {
    static constexpr auto spellings = std::to_array<Replacement>({
        {"\u00C5", "a"}, {"\u212B", "a"}, {"\u00E5", "a"}, {"\u030A", ""}, {"ö", "o"},     {"\u00B5", "u"},
        {"\u03BC", "u"}, {"σ", "sigma"},  {"Σ", "sigma"},  {"Ω", "omega"}, {"Δ", "delta"}, {"∆", "delta"},
        {"δ", "delta"},  {"θ", "theta"},  {"°", "deg"},    {"±", "error"}, {"⁻", "-"},     {"¯", "-"},
        {"–", "-"},      {"¹", "1"},      {"²", "^2"},     {"³", "^3"},    {"⁴", "^4"},    {"·", "*"},
        {"⋅", "*"},      {"×", "*"},      {"\u039C", "u"}, {"（", "("},    {"）", ")"},    {"［", "["},
        {"］", "]"},     {"／", "/"},
    });
    // The Å and the µ of a Windows file both decode to U+FFFD, so what follows must tell them apart.
    static constexpr auto undecoded = std::to_array<Replacement>({
        {"\uFFFDngstr\uFFFD", "angstro"},
        {"\uFFFDngstr", "angstr"},
        {"\uFFFD-", "a-"},
        {"\uFFFD^", "a^"},
        {"\uFFFD**", "a^"},
        {"\uFFFDm", "um"},
        {"\uFFFDsr", " sr"},
    });
    std::string folded = replace_symbols(text, spellings);
    for (char& c : folded) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return replace_symbols(folded, undecoded);
}

std::string printable(std::string_view text, std::size_t limit) {
    text = trim(text);
    std::string shown;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const unsigned code = byte(text[at]);
        const bool starts_character = (code & 0xC0U) != 0x80;
        if (shown.size() >= limit && starts_character) return shown + "...";
        const bool is_two_byte_control = code == 0xC2 && at + 1 < text.size() && byte(text[at + 1]) < 0xA0;
        if (code > ' ' && code != 0x7F && !is_two_byte_control) {
            shown += text[at];
        } else if (!shown.ends_with(' ')) {
            shown += ' ';
        }
        if (is_two_byte_control) ++at;
    }
    return std::string(trim(shown));
}

std::string quote(std::string_view text) { return fmt::format("\"{}\"", printable(text, 60)); }

std::vector<std::string_view> words_of(std::string_view text) {
    std::vector<std::string_view> words;
    for (auto start = text.begin(); (start = std::find_if(start, text.end(), is_alphanumeric)) != text.end();) {
        const auto end = std::find_if_not(start, text.end(), is_alphanumeric);
        words.emplace_back(start, end);
        start = end;
    }
    return words;
}

}  // namespace clprog::sas::data
