#pragma once

#include <string>
#include <string_view>

namespace clprog::opencl {

/// Rewrites each "<kernel>:LINE" in a log to the file and line that the source's `#line` directives give it.
/// NVIDIA's compiler reports places in that form.
[[nodiscard]] std::string place_by_line_directives(std::string_view log, std::string_view source);

}  // namespace clprog::opencl
