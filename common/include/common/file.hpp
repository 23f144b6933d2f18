#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

namespace clprog::common {

/// Throws BadInput if a file of `bytes` is beyond the limit.
void check_file_size(std::size_t bytes, std::size_t max_bytes);

/// The whole of a file or a pipe. Throws BadInput, whose message gives the cause but not the path.
[[nodiscard]] std::string read_file(const std::filesystem::path& path, std::size_t max_bytes);

}  // namespace clprog::common
