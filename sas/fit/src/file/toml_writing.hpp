// toml++ would sort the keys of a table, and so reorder the parameters. So it writes only the strings.
#pragma once

#include <fmt/format.h>
#include <toml++/toml.h>

#include <sstream>
#include <string>

#include "common/encoding.hpp"
#include "common/text.hpp"

namespace clprog::sas::fitting {

inline std::string in_quotes(const std::string& text) {
    const toml::value value(common::to_utf8(text));  // the name of a file need not be UTF-8
    std::ostringstream stream;
    stream << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
    return stream.str();
}

inline std::string key_text(const std::string& key) { return common::is_identifier(key) ? key : in_quotes(key); }

inline std::string line(const std::string& key, const std::string& value) {
    return fmt::format("{} = {}\n", key_text(key), value);
}

}  // namespace clprog::sas::fitting
