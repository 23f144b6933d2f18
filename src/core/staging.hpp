#pragma once

#include <cstddef>
#include <deque>
#include <mutex>
#include <vector>

#include "core/backend.hpp"
#include "core/owned.hpp"

namespace clprog::detail {

/// Pinned host memory that small transfers pass through. An upload then need not wait for the device before its source
/// is reused, and a GPU is spared the slow path for pageable memory.
class Staging {
public:
    static constexpr std::size_t max_write = std::size_t{256} << 10;
    static constexpr std::size_t block_size = std::size_t{32} << 10;
    using Block = Owned<backend::PinnedMemory>;

    explicit Staging(backend::Queue& queue) : queue_(queue) {}

    /// Queues an upload of a copy of at most `max_write` bytes. Waits only if 16 MiB are already queued.
    void write(backend::Buffer& to, std::size_t offset, const void* from, std::size_t bytes);

    /// `block_size` bytes to read into.
    [[nodiscard]] Block borrow();
    void give_back(Block block);

private:
    struct Chunk {
        Owned<backend::PinnedMemory> memory;
        Owned<backend::Event> drained;
    };

    void start_chunk();

    backend::Queue& queue_;
    std::mutex write_mutex_;
    std::deque<Chunk> chunks_;  // oldest first; the last one is being filled
    std::size_t used_ = 0;
    std::mutex block_mutex_;
    std::vector<Block> spare_blocks_;
};

}  // namespace clprog::detail
