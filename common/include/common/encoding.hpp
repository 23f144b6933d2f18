#pragma once

#include <string>
#include <string_view>

namespace clprog::common {

/// Decodes bytes as their byte-order mark says, else from `encoding`, which is a name that iconv knows, else from
/// UTF-8. The mark is dropped, and what is invalid becomes U+FFFD. Throws BadInput for an unknown encoding.
[[nodiscard]] std::string to_utf8(std::string_view bytes, const std::string& encoding = {});

}  // namespace clprog::common
