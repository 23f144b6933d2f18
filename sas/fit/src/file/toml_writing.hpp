// toml++ would sort the keys of a table, and so reorder the parameters. So it writes only the strings.
#pragma once

#include <fmt/format.h>

#include <string>

#include "common/document.hpp"
#include "common/text.hpp"

namespace clprog::sas::fitting {

inline std::string in_quotes(const std::string& text) { return common::toml_string(text); }

inline std::string key_text(const std::string& key) { return common::is_identifier(key) ? key : in_quotes(key); }

inline std::string line(const std::string& key, const std::string& value) {
    return fmt::format("{} = {}\n", key_text(key), value);
}

}  // namespace clprog::sas::fitting
