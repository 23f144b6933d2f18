#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <mutex>

namespace clprog::detail {

/// Where a context's PinnedArrays lie. Transfers go by address, so that a span or a view of one is recognised too.
class PinnedRanges {
public:
    void add(const std::byte* begin, std::size_t bytes) {
        const std::lock_guard lock(mutex_);
        begin_by_end_[begin + bytes] = begin;
    }

    void remove(const std::byte* begin, std::size_t bytes) {
        const std::lock_guard lock(mutex_);
        begin_by_end_.erase(begin + bytes);
    }

    [[nodiscard]] bool contains(const void* address) {
        const auto* byte = static_cast<const std::byte*>(address);
        const std::lock_guard lock(mutex_);
        const auto range = begin_by_end_.upper_bound(byte);
        return range != begin_by_end_.end() && !std::less<>()(byte, range->second);
    }

private:
    std::mutex mutex_;
    std::map<const std::byte*, const std::byte*> begin_by_end_;
};

}  // namespace clprog::detail
