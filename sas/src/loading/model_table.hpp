#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "model/definition.hpp"

namespace clprog::sas::detail {

/// Reads a model's TOML table; `origin` names it in messages. Throws ModelError.
[[nodiscard]] Definition parse_definition(const std::string& name, const std::string& origin, std::string_view table,
                                          const std::function<SourceFile(const std::string&)>& read_source);

}  // namespace clprog::sas::detail
