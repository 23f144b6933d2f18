#pragma once

#include <string>
#include <string_view>

namespace clprog::sas::detail {

/// Throws ModelError for a key of too many dotted parts. toml++ nests a table for each, and would run out of stack.
void check_key_depth(std::string_view toml, const std::string& origin);

}  // namespace clprog::sas::detail
