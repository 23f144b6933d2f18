#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace clprog::detail {

/// The `count` largest 32-bit numbers a for which a 2^32 - 1 and a 2^31 - 1 are both prime, in descending order.
/// Exact for a count of up to `max_mwc_streams` + 1.
std::vector<std::uint32_t> mwc_multipliers(std::size_t count);

}  // namespace clprog::detail
