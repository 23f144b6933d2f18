#pragma once

#include <cstdint>
#include <filesystem>
#include <string>

namespace clprog::sas::data {

/// Refuses a file beyond the limit.
void check_file_size(std::uintmax_t bytes);

/// The whole of a file or a pipe.
std::string read_bytes(const std::filesystem::path& path);

}  // namespace clprog::sas::data
