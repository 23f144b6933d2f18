// PoCL compiles through files in its cache folder, and does not say so when that folder is the cause of a failure.
#pragma once

#include <string>

namespace clprog::opencl {

/// What to tell a user whose program PoCL has built without its kernels.
[[nodiscard]] std::string damaged_pocl_cache_advice();

}  // namespace clprog::opencl
