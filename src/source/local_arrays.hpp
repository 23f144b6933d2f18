#pragma once

#include <string_view>

namespace clprog::detail {

/// Whether the text of this kernel declares an array in local memory, as in `local float tile[TILE];`. Macros are not
/// expanded, and code under an `#if` is skipped, so the answer can be a wrong no. Arrays of a few counters are ignored.
[[nodiscard]] bool declares_local_array(std::string_view source, std::string_view kernel);

}  // namespace clprog::detail
