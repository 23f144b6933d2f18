#include "text/text.hpp"

#include "limits.hpp"

#include <array>
#include <utility>

namespace clprog::sas::data {
namespace {

using namespace std::string_view_literals;
using Replacement = std::pair<std::string_view, std::string_view>;

constexpr unsigned byte(char c) { return static_cast<unsigned char>(c); }
constexpr bool is_continuation(char c) { return (byte(c) & 0xC0U) == 0x80; }

void append_utf8(std::string& text, unsigned code) {
    const unsigned trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    constexpr std::array<unsigned, 4> lead{0x00, 0xC0, 0xE0, 0xF0};
    text += static_cast<char>(lead[trailing] | (code >> (6 * trailing)));
    for (unsigned left = trailing; left > 0; --left) {
        text += static_cast<char>(0x80U | ((code >> (6 * (left - 1))) & 0x3FU));
    }
}

/// The length of the character that starts the text, or 0 if that is not UTF-8.
std::size_t utf8_length(std::string_view text) {
    const unsigned lead = byte(text[0]);
    if (lead < 0x80) return 1;
    const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
    unsigned code = lead & (0x7FU >> length);
    for (const char c : text.substr(1, length - 1)) {
        if (!is_continuation(c)) return 0;
        code = (code << 6U) | (byte(c) & 0x3FU);
    }
    const bool is_overlong = code < (length == 4 ? 0x10000U : length == 3 ? 0x800U : 0x80U);
    return is_overlong || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? 0 : length;
}

/// Decides character by character, since files edited on two systems mix both encodings.
std::string from_utf8_or_latin1(std::string_view bytes) {
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        const std::size_t length = utf8_length(bytes);
        if (length <= 1) {
            append_utf8(text, byte(bytes[0]));
        } else {
            text += bytes.substr(0, length);
        }
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text;
}

std::string from_utf16(std::string_view bytes, bool is_big_endian) {
    if (bytes.size() % 2 != 0) fail("the UTF-16 text ends within a character: the file is cut short");
    const auto unit = [&](std::size_t at) {
        const unsigned first = byte(bytes[at]);
        const unsigned second = byte(bytes[at + 1]);
        return is_big_endian ? (first << 8U) | second : (second << 8U) | first;
    };
    std::string text;
    for (std::size_t at = 0; at < bytes.size(); at += 2) {
        unsigned code = unit(at);
        if ((code & 0xFC00U) == 0xD800 && at + 2 < bytes.size() && (unit(at + 2) & 0xFC00U) == 0xDC00) {
            at += 2;
            code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
        }
        append_utf8(text, (code & 0x1FF800U) == 0xD800 ? 0xFFFD : code);
    }
    return text;
}

std::string to_utf8(std::string_view bytes) {
    const auto has_zeros_at = [&](std::size_t first) {
        return bytes.size() >= 4 && bytes[first] == 0 && bytes[first + 2] == 0 && bytes[1 - first] != 0;
    };
    if (bytes.starts_with("\xFF\xFE") || has_zeros_at(1)) return from_utf16(bytes, false);
    if (bytes.starts_with("\xFE\xFF") || has_zeros_at(0)) return from_utf16(bytes, true);
    return from_utf8_or_latin1(bytes);
}

/// Every pattern starts outside ASCII.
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

}  // namespace

std::string decode(std::string_view bytes) {
    if (bytes.starts_with("\x1F\x8B")) fail("this is a gzip archive; unpack it first");
    if (bytes.starts_with("PK\x03\x04")) fail("this is a zip archive or a spreadsheet; unpack it, or save it as CSV");

    // Byte-order marks also occur within files that were joined; Ctrl-Z ends files from DOS.
    static constexpr std::array<Replacement, 5> plain{
        {{"\uFEFF", ""}, {"\u2212", "-"}, {"\u2013", "-"}, {"\u00A0", " "}, {"\u202F", " "}}};
    std::string text = replace_symbols(to_utf8(bytes), plain);
    if (text.ends_with('\x1A')) text.pop_back();
    if (contains(text, "\0"sv))
        fail("the file holds zero bytes: it is damaged, or in a binary format that is not read");
    return text;
}

std::vector<Line> split_lines(std::string_view text) {
    std::vector<Line> lines;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const auto end = std::find_if(text.begin(), text.end(), [](char c) { return c == '\n' || c == '\r'; });
        const Line line{{text.begin(), end}, number, end != text.end()};
        if (line.text.size() > max_line_bytes) fail_at(line, "longer than the limit of ", max_line_bytes, " bytes");
        if (std::any_of(text.begin(), end, [](char c) { return is_alphanumeric(c) || byte(c) >= 0x80; })) {
            if (lines.size() == max_points) fail("more lines than the limit of ", max_points);
            lines.push_back(line);
        }
        text.remove_prefix(line.text.size());
        text.remove_prefix(text.starts_with("\r\n") ? 2 : line.is_ended ? 1 : 0);
    }
    return lines;
}

std::string fold(std::string_view text) {
    static constexpr std::array<Replacement, 19> spellings{{
        {"\u00C5", "a"}, {"\u212B", "a"}, {"\u00E5", "a"}, {"\u030A", ""}, {"ö", "o"},
        {"\u00B5", "u"}, {"\u03BC", "u"}, {"σ", "sigma"},  {"Δ", "delta"}, {"δ", "delta"},
        {"θ", "theta"},  {"°", "deg"},    {"±", "error"},  {"⁻", "-"},     {"–", "-"},
        {"¹", "1"},      {"²", "2"},      {"³", "3"},      {"·", " "},
    }};
    std::string folded = replace_symbols(text, spellings);
    for (char& c : folded) {
        if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
    }
    return folded;
}

std::string printable(std::string_view text, std::size_t limit) {
    const std::string valid = from_utf8_or_latin1(trim(text).substr(0, 2 * limit));
    std::string shown;
    for (std::string_view rest = valid; !rest.empty(); rest.remove_prefix(utf8_length(rest))) {
        if (shown.size() >= limit) return shown + "...";
        const unsigned lead = byte(rest[0]);
        if (lead > ' ' && lead != 0x7F && (lead != 0xC2 || byte(rest[1]) >= 0xA0)) {
            shown += rest.substr(0, utf8_length(rest));
        } else if (!shown.ends_with(' ')) {
            shown += ' ';
        }
    }
    return std::string(trim(shown));
}

std::string quote(std::string_view text) { return message("\"", printable(text, 60), "\""); }

std::string_view trim(std::string_view text, std::string_view unwanted) {
    const std::size_t first = text.find_first_not_of(unwanted);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(unwanted) + 1 - first);
}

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
