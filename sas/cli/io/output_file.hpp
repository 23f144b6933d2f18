#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace clsas {

/// Writes the file whole or not at all: an existing one is replaced only by a complete one. Throws if it cannot.
void replace_file(const std::string& file, std::string_view bytes);

/// The name of one of `count` outputs: fit.svg becomes fit-01.svg, fit-02.svg, ..., unless there is only one.
[[nodiscard]] std::string numbered_name(const std::string& file, std::size_t index, std::size_t count);

}  // namespace clsas
