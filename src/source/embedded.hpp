#pragma once

#include <string_view>

namespace clprog::detail {

/// The text of a header in kernels/, which the build embeds in the library.
[[nodiscard]] std::string_view kernel_header(std::string_view name);

}  // namespace clprog::detail
