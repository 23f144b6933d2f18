#include "common/toml_fields.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace clprog::common {
namespace {

constexpr std::size_t most_key_parts = 8;

// The place of the last character of the string that starts at `at`.
std::size_t end_of_string(std::string_view toml, std::size_t at) {
    const char quote = toml[at];
    const std::string marks(toml.substr(at).starts_with(std::string(3, quote)) ? 3 : 1, quote);
    for (at += marks.size(); at < toml.size() && !toml.substr(at).starts_with(marks); ++at) {
        if (quote == '"' && toml[at] == '\\') ++at;
    }
    // Quotes just before the closing three belong to the string.
    return marks.size() == 1 ? at : std::min(toml.find_first_not_of(quote, at), toml.size()) - 1;
}

// toml++ nests a table for each dotted part of a key, and would run out of stack.
void check_key_depth(std::string_view toml, const std::string& origin) {
    std::size_t parts = 1;
    for (std::size_t at = 0; at < toml.size(); ++at) {
        const char c = toml[at];
        if (c == '"' || c == '\'') at = end_of_string(toml, at);
        if (c == '#') at = std::min(toml.find('\n', at), toml.size()) - 1;
        if (c == '=' || c == ',' || c == '\n') parts = 1;
        if (c == '.' && ++parts > most_key_parts) {
            throw BadInput(fmt::format("{}:{}: a key may have at most {} dotted parts", origin,
                                       1 + std::ranges::count(toml.substr(0, at), '\n'), most_key_parts));
        }
    }
}

}  // namespace

toml::table parse_toml(std::string_view text, const std::string& origin) {
    check_key_depth(text, origin);
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        throw BadInput(fmt::format("{}:{}: {}", origin, error.source().begin.line, error.description()));
    }
}

}  // namespace clprog::common
