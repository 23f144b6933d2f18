#include "opencl/build_log.hpp"

#include <algorithm>
#include <charconv>

namespace clprog::opencl {
namespace {

/// Takes a number off the front of `text`; 0 if there is none.
std::size_t take_number(std::string_view& text) {
    std::size_t number = 0;
    text.remove_prefix(std::from_chars(text.data(), text.data() + text.size(), number).ptr - text.data());
    return number;
}

std::string place_of(std::size_t physical_line, std::string_view source) {
    constexpr std::string_view directive = "#line ";
    std::string_view file = "<kernel>";
    std::size_t line = 1;
    for (std::size_t passed = 1; passed < physical_line && !source.empty(); ++passed, ++line) {
        std::string_view text = source.substr(0, source.find('\n'));
        source.remove_prefix(std::min(text.size() + 1, source.size()));
        if (!text.starts_with(directive)) continue;
        text.remove_prefix(directive.size());
        line = take_number(text) - 1;
        const std::size_t open = text.find('"');
        if (const std::size_t close = text.rfind('"'); close > open) file = text.substr(open + 1, close - open - 1);
    }
    return std::string(file) + ':' + std::to_string(line);
}

}  // namespace

std::string place_by_line_directives(std::string_view log, std::string_view source) {
    constexpr std::string_view unnamed = "<kernel>:";
    std::string placed;
    for (std::size_t at = log.find(unnamed); at != std::string_view::npos; at = log.find(unnamed)) {
        placed += log.substr(0, at);
        log.remove_prefix(at + unnamed.size());
        const std::size_t line = take_number(log);
        placed += line > 0 ? place_of(line, source) : std::string(unnamed);
    }
    return placed.append(log);
}

}  // namespace clprog::opencl
