#include <clprog/device_view.hpp>
#include <clprog/error.hpp>

#include "core/text.hpp"
#include "memory/device_memory.hpp"
#include "memory/transfers.hpp"

namespace clprog {

using namespace detail;

Region detail::region_of(const DeviceReference& reference) {
    DeviceMemory& memory = *reference.memory;
    const Region region{&memory, reference.offset, reference.bytes.value_or(memory.bytes())};
    if (region.offset + region.bytes <= memory.bytes()) return region;
    throw ArgumentError("the view ends at byte " + std::to_string(region.offset + region.bytes) +
                        ", but its DeviceArray has shrunk to " + counted(memory.bytes(), "byte"));
}

Region detail::region_matching(const DeviceReference& reference, const HostArray& host) {
    const Region region = region_of(reference);
    if (region.bytes == host.bytes()) return region;
    throw ArgumentError("there are " + counted(region.bytes / reference.type.size, "element") +
                        " on the device, but the host array has " + std::to_string(host.count));
}

DeviceViewBase::DeviceViewBase(const DeviceReference& whole, std::size_t first, std::size_t count) : state_(whole) {
    const std::size_t size = region_of(whole).bytes / whole.type.size;
    if (first > size || count > size - first) {
        throw ArgumentError("cannot view " + counted(count, "element") + " from index " + std::to_string(first) +
                            " of an array of " + std::to_string(size));
    }
    state_.offset += first * whole.type.size;
    state_.bytes = count * whole.type.size;
}

DeviceViewBase::DeviceViewBase(const DeviceViewBase& view, DataType type, bool writable) : state_(view.state_) {
    if (*state_.bytes % type.size != 0) {
        throw ArgumentError("cannot view " + counted(view.size(), "element") + " of " + state_.type.name() + " as " +
                            type.name() + ": they are not a whole number of those");
    }
    state_.type = type;
    state_.writable = writable;
}

void DeviceViewBase::upload_from(const HostArray& from) const {
    require_driver();
    Transfers(*state_.memory->context(), Completion::Never).upload(from, region_matching(state_, from));
}

void DeviceViewBase::download_to(const HostArray& to) const {
    require_driver();
    Transfers(*state_.memory->context(), Completion::BeforeReturn).download_now(region_matching(state_, to), to);
}

void DeviceViewBase::fill_with(const void* element) const {
    require_driver();
    const std::span pattern(static_cast<const std::byte*>(element), state_.type.size);
    state_.memory->context()->main_stream().fill(region_of(state_), pattern);
}

void DeviceViewBase::copy(const DeviceViewBase& from) const {
    require_driver();
    const auto& context = state_.memory->context();
    if (from.state_.memory->context() != context) throw ArgumentError("cannot copy from an array of another context");
    if (from.size() != size()) {
        throw ArgumentError("cannot copy " + counted(from.size(), "element") + " into " + std::to_string(size()));
    }
    const Region source = region_of(from.state_);
    const Region target = region_of(state_);
    StreamState& stream = context->main_stream();
    if (!source.overlaps(target)) {
        stream.copy(source, target);
    } else if (source != target) {
        DeviceMemory between(context);
        between.resize_for_overwrite(source.bytes);
        stream.copy(source, between.whole());
        stream.copy(between.whole(), target);
    }
}

}  // namespace clprog
