// DeviceArray and PinnedArray.
#include <clprog/device_array.hpp>
#include <clprog/error.hpp>
#include <clprog/pinned_array.hpp>
#include <cstring>

#include "core/internals.hpp"
#include "core/text.hpp"
#include "memory/device_memory.hpp"
#include "memory/transfers.hpp"

namespace clprog {

using namespace detail;

namespace {

DeviceMemory& present(const std::shared_ptr<DeviceMemory>& memory) {
    if (!memory) throw ArgumentError("this DeviceArray has been moved from");
    return *memory;
}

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

DeviceArrayBase::DeviceArrayBase(const Context& context, DataType type, std::size_t size)
    : state_(std::make_shared<DeviceMemory>(Internals::state(context), type)) {
    resize(size);
}

Context DeviceArrayBase::context() const { return Internals::wrap<Context>(present(state_).context()); }

std::size_t DeviceArrayBase::size() const { return state_ ? state_->bytes() / state_->type().size : 0; }

std::size_t DeviceArrayBase::capacity() const { return state_ ? state_->capacity_bytes() / state_->type().size : 0; }

void DeviceArrayBase::resize(std::size_t size) {
    require_driver();
    DeviceMemory& memory = present(state_);
    memory.resize(allocatable_bytes(memory.context()->properties(), memory.type(), size));
}

void DeviceArrayBase::upload_from(const HostArray& from) {
    require_driver();
    DeviceMemory& memory = present(state_);
    allocatable_bytes(memory.context()->properties(), from.type, from.count);
    Transfers(*memory.context(), Completion::Never).upload(from, memory);
}

void DeviceArrayBase::download_to(const HostArray& to, std::size_t first) const {
    require_driver();
    const DeviceMemory& memory = present(state_);
    if (first > size() || to.count > size() - first) {
        throw ArgumentError("cannot download " + counted(to.count, "element") + " from index " + std::to_string(first) +
                            " of a DeviceArray of " + std::to_string(size()));
    }
    Transfers transfers(*memory.context(), Completion::BeforeReturn);
    transfers.download(memory, first * to.type.size, to, backend::Wait::Yes);
    transfers.deliver();
}

DeviceReference detail::refer_to(const DeviceArrayBase& array, bool writable) {
    present(Internals::state(array));
    return {Internals::state(array), writable};
}

std::shared_ptr<void> detail::allocate_pinned(const Context& context, DataType type, std::size_t count) {
    require_driver();
    const auto& state = Internals::state(context);
    const std::size_t bytes = allocatable_bytes(state->properties(), type, count);
    if (bytes == 0) return nullptr;
    const auto allocation = std::make_shared<PinnedAllocation>(state, bytes);
    return {allocation, allocation->data()};
}

}  // namespace clprog
