// Lines of UTF-8, and small string helpers.
#pragma once

#include <clprog/sas/data.hpp>

#include "common/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace clprog::sas::data {

using common::trim;

/// What decoding leaves in place of a byte that is not UTF-8.
constexpr std::string_view replacement_character = "\uFFFD";

struct Line {
    std::string_view text;
    std::size_t number = 0;  ///< from 1
    bool is_ended = true;    ///< false for a last line without a line end
};
using Lines = std::span<const Line>;

using Replacement = std::pair<std::string_view, std::string_view>;

/// Every pattern starts outside ASCII.
std::string replace_symbols(std::string_view text, std::span<const Replacement> replacements);

/// The lines that hold a letter or a digit: blank lines, rulers and rows of bare separators are left out.
std::vector<Line> split_lines(std::string_view text);

/// Lower case, with the symbols of units and column names (Å, µ, σ, ⁻¹, ...) spelt in ASCII.
std::string fold(std::string_view text);

/// The text on one line, without control characters, cut to about `limit` bytes.
std::string printable(std::string_view text, std::size_t limit = 200);

/// A piece of the file, for a message.
std::string quote(std::string_view text);

/// The runs of ASCII letters and digits.
std::vector<std::string_view> words_of(std::string_view text);

inline std::string joined(std::span<const std::string_view> words) { return fmt::format("{}", fmt::join(words, "")); }

/// Returns whether the part was there.
bool replace_first(std::string& text, std::string_view part, std::string_view replacement = " ");

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_alphanumeric(char c) { return is_digit(c) || is_letter(c); }

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> list) {
    return std::find(list.begin(), list.end(), word) != list.end();
}

template <typename... Values>
[[noreturn]] void fail(fmt::format_string<Values...> format, Values&&... values) {
    throw DataError(fmt::format(format, std::forward<Values>(values)...));
}

template <typename... Values>
[[noreturn]] void fail_at(const Line& line, fmt::format_string<Values...> format, Values&&... values) {
    fail("line {}: {}", line.number, fmt::format(format, std::forward<Values>(values)...));
}

}  // namespace clprog::sas::data
