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

std::string place_of(std::size_t physical_line, std::string_view source, std::string_view file) {
    constexpr std::string_view directive = "#line ";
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
    std::string placed;
    while (!log.empty()) {
        for (const std::string name : {"<kernel>", "input.cl"}) {
            // The user may have a file of that very name.
            if (!log.starts_with(name + ':') || source.find('"' + name + '"') != std::string_view::npos) continue;
            std::string_view rest = log.substr(name.size() + 1);
            if (const std::size_t line = take_number(rest); line > 0) {
                placed += place_of(line, source, name);
                log = rest;
            }
        }
        const std::size_t length = std::min(log.find('\n'), log.size() - 1) + 1;
        placed += log.substr(0, length);
        log = log.substr(std::min(length, log.size()));
    }
    return placed;
}

}  // namespace clprog::opencl
