#include "launch/host_overlap.hpp"

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

namespace clprog::detail {
namespace {

struct AddressRange {
    std::uintptr_t begin;
    std::uintptr_t end;

    AddressRange(const void* start, std::size_t bytes)
        : begin(reinterpret_cast<std::uintptr_t>(start)), end(begin + bytes) {}

    bool operator==(const AddressRange&) const = default;
};

/// The array's memory in logical order, with adjoining elements merged.
std::vector<AddressRange> ranges_of(const HostArray& array) {
    if (array.data != nullptr) return {AddressRange(array.data, array.bytes())};
    std::vector<const std::byte*> addresses(array.count);
    array.list_addresses(array.object, addresses.data());
    std::vector<AddressRange> ranges;
    for (const std::byte* address : addresses) {
        const AddressRange element(address, array.type.size);
        if (!ranges.empty() && ranges.back().end == element.begin) {
            ranges.back().end = element.end;
        } else {
            ranges.push_back(element);
        }
    }
    return ranges;
}

Overlap compare(std::span<AddressRange> first, std::span<AddressRange> second) {
    if (std::ranges::equal(first, second)) return Overlap::Identical;
    for (const std::span<AddressRange> ranges : {first, second}) {
        if (!std::ranges::is_sorted(ranges, {}, &AddressRange::begin))
            std::ranges::sort(ranges, {}, &AddressRange::begin);
    }
    while (!first.empty() && !second.empty()) {
        if (first.front().end <= second.front().begin) {
            first = first.subspan(1);
        } else if (second.front().end <= first.front().begin) {
            second = second.subspan(1);
        } else {
            return Overlap::Partial;
        }
    }
    return Overlap::None;
}

}  // namespace

Overlap overlap_of(const HostArray& first, const HostArray& second) {
    // Dense arrays are the usual case, and need no allocation.
    if (first.data != nullptr && second.data != nullptr) {
        AddressRange first_range(first.data, first.bytes());
        AddressRange second_range(second.data, second.bytes());
        return compare({&first_range, 1}, {&second_range, 1});
    }
    std::vector<AddressRange> first_ranges = ranges_of(first);
    std::vector<AddressRange> second_ranges = ranges_of(second);
    return compare(first_ranges, second_ranges);
}

}  // namespace clprog::detail
