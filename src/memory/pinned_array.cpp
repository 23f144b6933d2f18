#include <clprog/pinned_array.hpp>
#include <cstring>

#include "core/internals.hpp"
#include "memory/device_memory.hpp"

namespace clprog::detail {
namespace {

class PinnedAllocation {
public:
    PinnedAllocation(std::shared_ptr<ContextState> context, std::size_t bytes)
        : context_(std::move(context)), memory_(own(context_->queue().allocate_pinned(bytes))), bytes_(bytes) {
        std::memset(data(), 0, bytes_);
        context_->pinned().add(data(), bytes_);
    }

    ~PinnedAllocation() {
        if (driver_usable()) context_->pinned().remove(data(), bytes_);
    }

    [[nodiscard]] std::byte* data() const { return memory_->data(); }

private:
    std::shared_ptr<ContextState> context_;
    Owned<backend::PinnedMemory> memory_;
    std::size_t bytes_;
};

}  // namespace

std::shared_ptr<void> allocate_pinned(const Context& context, DataType type, std::size_t count) {
    require_driver();
    const auto& state = Internals::state(context);
    const std::size_t bytes = allocatable_bytes(state->properties(), type, count);
    if (bytes == 0) return nullptr;
    const auto allocation = std::make_shared<PinnedAllocation>(state, bytes);
    return {allocation, allocation->data()};
}

}  // namespace clprog::detail
