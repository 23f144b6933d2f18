#include "memory/device_memory.hpp"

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

void DeviceMemory::resize(std::size_t bytes) {
    if (bytes > capacity_) grow(bytes, bytes_);
    if (bytes > bytes_) context_->queue().zero(*buffer_, bytes_, bytes - bytes_);
    bytes_ = bytes;
}

void DeviceMemory::resize_for_overwrite(std::size_t bytes) {
    if (bytes > capacity_) grow(bytes, 0);
    bytes_ = bytes;
}

void DeviceMemory::grow(std::size_t bytes, std::size_t bytes_to_keep) {
    Counters& counters = context_->counters();
    const DeviceProperties& device = context_->properties();
    // Drivers allocate lazily, and would fail, or be killed, only at some later use.
    if (const std::size_t in_use = counters.live_bytes; in_use + bytes > device.global_memory) {
        throw DeviceError("cannot allocate " + counted(bytes, "byte") + ": " + device.name + " has " +
                          counted(device.global_memory, "byte") + ", of which " + std::to_string(in_use) +
                          " are in use");
    }
    auto larger = own(context_->queue().allocate(bytes));
    if (bytes_to_keep > 0) context_->queue().copy(*buffer_, *larger, bytes_to_keep);
    uncount();
    buffer_ = std::move(larger);
    capacity_ = bytes;
    serial_ = ++counters.allocations;
    ++counters.live_allocations;
    counters.live_bytes += capacity_;
}

void DeviceMemory::uncount() const {
    if (!buffer_) return;
    --context_->counters().live_allocations;
    context_->counters().live_bytes -= capacity_;
}

}  // namespace clprog::detail
