// A sasmodels model says in C which of its parameter sets are valid.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "model/definition.hpp"

namespace clprog::sas::detail {

/// The table's `valid`, or else the opposite of the files' older INVALID macro, respelt as a formula.
/// C that no formula can say is left as it is, for the formula's parser to refuse.
[[nodiscard]] std::optional<std::string> sasmodels_condition(const std::optional<std::string>& valid,
                                                             std::span<const SourceFile> files,
                                                             std::span<const std::string> parameters);

}  // namespace clprog::sas::detail
