#pragma once

#include <clprog/data_type.hpp>
#include <cstddef>

#include "core/context_state.hpp"

namespace clprog::detail {

/// The bytes in `count` elements. Throws DeviceError, with both numbers, if one buffer of the device cannot hold them.
std::size_t allocatable_bytes(const DeviceProperties& device, DataType type, std::size_t count);

/// Counts some device memory as in use for its lifetime.
class Allocation {
public:
    /// Throws DeviceError if the device has not that much left.
    Allocation(ContextState& context, std::size_t bytes);
    Allocation(const Allocation&) = delete;
    Allocation& operator=(const Allocation&) = delete;
    ~Allocation();

    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    Counters& counters_;
    std::size_t bytes_;
};

}  // namespace clprog::detail
