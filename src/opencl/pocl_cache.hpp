// PoCL compiles through files in its cache folder. If it cannot write there, it offers no device, and does not say why.
#pragma once

#include <string>

namespace clprog::opencl {

/// Before the first call to OpenCL. If PoCL's usual folder cannot be written, and the user has named no other, this
/// points POCL_CACHE_DIR at a temporary one.
void provide_pocl_cache();

/// Names the folder and the cure if PoCL is installed and still has no cache; else empty.
[[nodiscard]] std::string pocl_cache_fault();

}  // namespace clprog::opencl
