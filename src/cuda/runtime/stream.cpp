#include "cuda/runtime/stream.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace clprog::cuda {
namespace {

constexpr std::size_t smallest_block = std::size_t{64} << 10;
constexpr std::size_t largest_block = std::size_t{16} << 20;

bool is_pinned(void* address) {
    CUpointer_attribute attribute = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
    unsigned memory_type = 0;
    void* result = &memory_type;
    check(driver().pointer_attributes(1, &attribute, &result, reinterpret_cast<CUdeviceptr>(address)),
          "examine host memory");
    return memory_type == CU_MEMORYTYPE_HOST;
}

}  // namespace

// If pushing fails, the next driver call reports why.
Stream::Scope::Scope(const Stream& stream) noexcept : pushed_(driver().push_context(stream.context_) == CUDA_SUCCESS) {}

Stream::Scope::~Scope() {
    CUcontext popped = nullptr;
    if (pushed_) driver().pop_context(&popped);
}

Stream::Stream(CUdevice device, std::optional<CUstream> adopted)
    : device_(device), handle_(adopted.value_or(nullptr)), is_adopted_(adopted.has_value()) {
    check(driver().retain_context(&context_, device), "open the device");
    if (is_adopted_) return;
    const CUresult result = [&] {
        const Scope scope(*this);
        return driver().create_stream(&handle_, CU_STREAM_NON_BLOCKING);
    }();
    if (result != CUDA_SUCCESS) driver().release_context(device_);
    check(result, "create a stream");
}

Stream::~Stream() {
    {
        const Scope scope(*this);
        drain();
        for (const Block& block : spare_blocks_) driver().free_pinned(block.data);
        if (!is_adopted_) driver().destroy_stream(handle_);
    }
    driver().release_context(device_);
}

void Stream::read(CUdeviceptr from, void* to, std::size_t bytes, bool caller_waits) {
    if (bytes > smallest_block && (caller_waits || bytes > largest_block || is_pinned(to))) {
        check(driver().copy_to_host(to, from, bytes, handle_), "read from the device");
        return;
    }
    const std::scoped_lock lock(mutex_);
    const Block block = take_block(bytes);
    const CUresult result = driver().copy_to_host(block.data, from, bytes, handle_);
    if (result != CUDA_SUCCESS) spare_blocks_.push_back(block);
    check(result, "read from the device");
    readbacks_.push_back({block, to, bytes});
}

Stream::Block Stream::take_block(std::size_t bytes) {
    Block block{nullptr, std::bit_ceil(std::max(bytes, smallest_block))};
    if (const auto spare = std::ranges::find(spare_blocks_, block.capacity, &Block::capacity);
        spare != spare_blocks_.end()) {
        block = *spare;
        spare_blocks_.erase(spare);
        return block;
    }
    spare_blocks_.reserve(spare_blocks_.size() + readbacks_.size() + 1);  // so that `retire` cannot fail
    check(driver().allocate_pinned(&block.data, block.capacity, 0), "allocate pinned memory");
    return block;
}

void Stream::finish() { check(wait_and_deliver(), "finish the queued work"); }

void Stream::drain() noexcept { wait_and_deliver(); }

void Stream::drain_context() noexcept {
    driver().wait_for_context();
    drain();
}

CUresult Stream::wait_and_deliver() noexcept {
    const std::uint64_t count = readback_count();
    const CUresult result = driver().wait_for_stream(handle_);
    retire(count, result == CUDA_SUCCESS);
    return result;
}

std::uint64_t Stream::readback_count() const {
    const std::scoped_lock lock(mutex_);
    return retired_ + readbacks_.size();
}

void Stream::retire(std::uint64_t count, bool has_arrived) noexcept {
    const std::scoped_lock lock(mutex_);
    for (; retired_ < count; ++retired_) {
        const Readback& readback = readbacks_.front();
        if (has_arrived) std::memcpy(readback.to, readback.block.data, readback.bytes);
        spare_blocks_.push_back(readback.block);
        readbacks_.pop_front();
    }
}

}  // namespace clprog::cuda
