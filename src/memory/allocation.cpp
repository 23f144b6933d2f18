#include "memory/allocation.hpp"

#include <clprog/error.hpp>
#include <limits>

#include "core/text.hpp"

namespace clprog::detail {

std::size_t allocatable_bytes(const DeviceProperties& device, DataType type, std::size_t count) {
    if (count <= device.max_allocation / type.size) return count * type.size;
    const bool overflows = count > std::numeric_limits<std::size_t>::max() / type.size;
    throw DeviceError("cannot allocate " + counted(count, "element") + " of " + type.name() +
                      (overflows ? "" : " (" + counted(count * type.size, "byte") + ")") + ": " + device.name +
                      " allows " + counted(device.max_allocation, "byte") + " in one buffer");
}

Allocation::Allocation(ContextState& context, std::size_t bytes) : counters_(context.counters()), bytes_(bytes) {
    const DeviceProperties& device = context.properties();
    // Drivers allocate lazily, and would fail, or be killed, only at some later use.
    if (const std::size_t in_use = counters_.live_bytes; in_use + bytes > device.global_memory) {
        throw DeviceError("cannot allocate " + counted(bytes, "byte") + ": " + device.name + " has " +
                          counted(device.global_memory, "byte") + ", of which " + std::to_string(in_use) +
                          " are in use");
    }
    ++counters_.allocations;
    ++counters_.live_allocations;
    counters_.live_bytes += bytes_;
}

Allocation::~Allocation() {
    --counters_.live_allocations;
    counters_.live_bytes -= bytes_;
}

}  // namespace clprog::detail
