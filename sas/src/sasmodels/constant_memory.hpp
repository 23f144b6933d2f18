// Plain C has one kind of pointer, but OpenCL C keeps tables in a memory of their own, which each pointer must name.
#pragma once

#include <vector>

#include "model/definition.hpp"

namespace clprog::sas::detail {

/// The files, line for line, with `__constant` on all data outside functions and on each pointer that comes to point
/// at such data. Tables within a function become its private arrays.
[[nodiscard]] std::vector<SourceFile> place_in_constant_memory(std::vector<SourceFile> files);

}  // namespace clprog::sas::detail
