#pragma once

#include <string>
#include <string_view>

namespace clprog::opencl {

/// NVIDIA's compiler and Oclgrind's ignore `#line`, and begin a message with "<kernel>:LINE" or "input.cl:LINE".
/// Rewrites those to the file and line that the source's directives give.
[[nodiscard]] std::string place_by_line_directives(std::string_view log, std::string_view source);

}  // namespace clprog::opencl
