#pragma once

#include <clprog/device_view.hpp>
#include <cstddef>

namespace clprog::detail {

/// Consecutive bytes of a DeviceMemory, which it does not own.
struct Region {
    DeviceMemory* memory = nullptr;
    std::size_t offset = 0;
    std::size_t bytes = 0;

    [[nodiscard]] bool overlaps(const Region& other) const {
        return memory == other.memory && bytes > 0 && other.bytes > 0 && offset < other.offset + other.bytes &&
               other.offset < offset + bytes;
    }

    friend bool operator==(const Region&, const Region&) = default;
};

/// What a reference covers now. Throws ArgumentError for a view whose array has shrunk too far.
[[nodiscard]] Region region_of(const DeviceReference& reference);

/// As `region_of`, for a copy from or to a host array. Throws ArgumentError unless both have the same size.
[[nodiscard]] Region region_matching(const DeviceReference& reference, const HostArray& host);

}  // namespace clprog::detail
