// The checking mode. It runs a kernel twice, each time on fresh copies of its arrays.
//
// The first run has a guard band on either side of each array. The second gives the results, in
// buffers of exactly the arrays' sizes, so that Oclgrind and compute-sanitizer also see a read that is out of bounds.
// Host outputs start from a different poison in each run, so an element that keeps both was not written.
#pragma once

#include <clprog/kernel_info.hpp>
#include <functional>

#include "launch/bindings.hpp"

namespace clprog::detail {

/// Calls `launch` twice, with the bindings' targets set. Throws ArgumentError for what the kernel did wrong. The
/// results are copied to what the slots hold only if nothing was wrong.
void launch_checked(const KernelInfo& kernel, const backend::Launch& shape, Bindings& bindings, StreamState& stream,
                    const std::function<void()>& launch);

}  // namespace clprog::detail
