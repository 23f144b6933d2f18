#pragma once

#include <clprog/precision.hpp>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace clprog {

/// The device-side base library, to put before your own source. Lines after it count from 1 in build errors.
/// A program that starts with it refuses a device that lacks the precision.
[[nodiscard]] std::string clbase(Precision precision = Precision::Single);

/// `text`, marked so that build errors show it as the file `name`, beginning at `first_line`.
[[nodiscard]] std::string named_source(std::string_view name, std::string_view text, std::size_t first_line = 1);

/// The file at `path` with its `#include`s expanded, and marked so that build errors show each file and line.
/// Includes are looked for beside the including file, then in `include_dirs`.
/// Throws BuildError if a file cannot be read, or the result exceeds 64 MiB.
[[nodiscard]] std::string load_source(const std::string& path, const std::vector<std::string>& include_dirs = {});

}  // namespace clprog
