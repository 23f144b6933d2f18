#pragma once

#include <atomic>
#include <cstddef>

namespace clprog::detail {

/// What `Statistics` is read from.
struct Counters {
    using Count = std::atomic<std::size_t>;
    Count builds = 0;
    Count type_probes = 0;
    Count allocations = 0;
    Count live_allocations = 0;
    Count live_bytes = 0;
    Count uploads = 0;
    Count uploaded_bytes = 0;
    Count downloads = 0;
    Count downloaded_bytes = 0;
    Count launches = 0;
    Count buffers = 0;  // gives each allocated or adopted buffer its serial number
};

}  // namespace clprog::detail
