#pragma once

#include <clprog/detail/host_array.hpp>

namespace clprog::detail {

enum class Overlap { None, Partial, Identical };

/// How two writable host arrays, which are not empty, lie in memory. They are identical if they have the same elements
/// in the same order. Interleaved arrays, such as two columns of a matrix, do not overlap.
[[nodiscard]] Overlap overlap_of(const HostArray& first, const HostArray& second);

}  // namespace clprog::detail
