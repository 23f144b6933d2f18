#include "core/staging.hpp"

#include <cstring>

namespace clprog::detail {
namespace {

constexpr std::size_t chunk_size = std::size_t{512} << 10;
constexpr std::size_t max_chunks = 32;
constexpr std::size_t max_spare_blocks = 64;
constexpr std::size_t alignment = 128;

}  // namespace

void Staging::write(backend::Buffer& to, std::size_t offset, const void* from, std::size_t bytes) {
    const std::lock_guard lock(write_mutex_);
    if (chunks_.empty() || used_ + bytes > chunk_size) start_chunk();
    std::byte* copy = chunks_.back().memory->data() + used_;
    std::memcpy(copy, from, bytes);
    queue_.write(to, offset, copy, bytes, backend::Wait::No);
    used_ += (bytes + alignment - 1) / alignment * alignment;
}

// One event for each chunk, not for each upload: events cost microseconds.
void Staging::start_chunk() {
    if (!chunks_.empty()) chunks_.back().drained = own(queue_.mark());
    // With one chunk, its event was queued just now. Polling it would make the second allocation depend on timing.
    if (chunks_.size() == max_chunks || (chunks_.size() > 1 && chunks_.front().drained->reached())) {
        chunks_.front().drained->wait();
        chunks_.push_back({std::move(chunks_.front().memory), nullptr});
        chunks_.pop_front();
    } else {
        chunks_.push_back({own(queue_.allocate_pinned(chunk_size)), nullptr});
    }
    used_ = 0;
}

Staging::Block Staging::borrow() {
    const std::lock_guard lock(block_mutex_);
    if (spare_blocks_.empty()) return own(queue_.allocate_pinned(block_size));
    Block block = std::move(spare_blocks_.back());
    spare_blocks_.pop_back();
    return block;
}

void Staging::give_back(Block block) {
    const std::lock_guard lock(block_mutex_);
    if (spare_blocks_.size() < max_spare_blocks) spare_blocks_.push_back(std::move(block));
}

}  // namespace clprog::detail
