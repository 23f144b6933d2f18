// Sizes beyond which a problem is refused at once. docs/problem-files.md states them.
#pragma once

#include <cstddef>

namespace clprog::sas::fitting::limits {

constexpr std::size_t data_sets = 2000;
constexpr std::size_t free_parameters = 5000;
constexpr std::size_t sampled_parameters = 200;
constexpr std::size_t formula_depth = 2000;  ///< the longest chain of formulae that read one another
constexpr std::size_t file_bytes = std::size_t{1} << 30;

}  // namespace clprog::sas::fitting::limits
