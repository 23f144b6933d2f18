#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <vector>

#include "core/backend.hpp"

namespace clprog::detail {

class UseHistory;

/// Bytes of a buffer or an image that a command reads or writes.
struct Use {
    UseHistory* history;
    std::size_t begin;
    std::size_t end;
    bool writes;
};

/// The queued work that may still be using one buffer or image. Dependencies between streams are derived from it.
class UseHistory {
public:
    /// Makes `queue` wait for the work on other queues that `use` must not overtake.
    void order(const Use& use, backend::Queue& queue);
    /// Notes that the use lasts until `end`, an event of `queue`.
    void record(const Use& use, const backend::Queue& queue, std::shared_ptr<backend::Event> end);

private:
    struct Entry {
        Use use;
        const backend::Queue* queue;
        std::shared_ptr<backend::Event> end;
    };

    static constexpr std::size_t few_entries = 32;

    std::mutex mutex_;
    std::vector<Entry> entries_;
    std::size_t next_sweep_ = few_entries;
};

}  // namespace clprog::detail
