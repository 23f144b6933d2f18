// From a file to its text.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace clprog::sas::data {

/// The whole of a file or a pipe.
std::string read_bytes(const std::filesystem::path& file);

/// UTF-8, with typographic minus signs and spaces made plain. Refuses binary data.
std::string decode(std::string_view bytes, const std::string& encoding = {});

}  // namespace clprog::sas::data
