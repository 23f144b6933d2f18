// Lines of UTF-8, and small string helpers.
#pragma once

#include <clprog/sas/data.hpp>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace clprog::sas::data {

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

std::string_view trim(std::string_view text, std::string_view unwanted = " \t\r\n");

/// The runs of ASCII letters and digits.
std::vector<std::string_view> words_of(std::string_view text);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }
constexpr bool is_alphanumeric(char c) { return is_digit(c) || is_letter(c); }

inline bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> list) {
    return std::find(list.begin(), list.end(), word) != list.end();
}

/// Joins text and integers.
template <typename... Parts>
std::string message(const Parts&... parts) {
    std::string text;
    const auto append = [&text]<typename Part>(const Part& part) {
        if constexpr (std::is_integral_v<Part>) {
            text += std::to_string(part);
        } else {
            text += part;
        }
    };
    (append(parts), ...);
    return text;
}

template <typename... Parts>
[[noreturn]] void fail(const Parts&... parts) {
    throw DataError(message(parts...));
}

template <typename... Parts>
[[noreturn]] void fail_at(const Line& line, const Parts&... parts) {
    fail("line ", line.number, ": ", parts...);
}

}  // namespace clprog::sas::data
