#pragma once

#include <cstddef>
#include <functional>

namespace clprog::sas::detail {

/// How many threads `parallel_for` has, the caller's included.
[[nodiscard]] std::size_t worker_count();

/// Calls `work` once for each index below `count`, on threads that last as long as the process: starting new ones would
/// take longer than planning thousands of sets. If they are busy, the caller does it all. Rethrows what `work` throws.
///
/// This is not an OpenMP loop, because that hangs in a process that was forked after using one, as Python's workers
/// are.
void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work);

}  // namespace clprog::sas::detail
