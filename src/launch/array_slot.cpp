#include "launch/array_slot.hpp"

#include <algorithm>
#include <bit>
#include <clprog/error.hpp>

#include "core/conversion.hpp"
#include "core/internals.hpp"
#include "core/text.hpp"

namespace clprog::detail {
namespace {

// A type's alignment divides its size, and that of double16 is the widest.
std::size_t alignment_for(DataType element, const DeviceProperties& device) {
    constexpr std::size_t widest = 128;
    return std::max(device.view_alignment, std::size_t{1} << std::countr_zero(element.size | widest));
}

}  // namespace

ArraySlot::ArraySlot(DeclaredParameter parameter)
    : parameter_(std::move(parameter)),
      alignment_(alignment_for(parameter_.type.type(), parameter_.context->properties())),
      own_memory_(std::make_shared<DeviceMemory>(parameter_.context)),
      scratch_(std::make_unique<DeviceMemory>(parameter_.context)),
      accepted_(parameter_.descriptor.type()) {
    const auto initializer = parameter_.descriptor.initializer_bytes();
    if (!initializer) return;
    const HostArray values{.type = accepted_,
                           .count = initializer->size() / accepted_.size,
                           .data = const_cast<std::byte*>(initializer->data())};
    check_elements(values.type, allocatable_bytes(parameter_.context->properties(), values.type, values.count), false);
    check_constant_size(values.bytes());
    Transfers(*parameter_.context, Completion::Never).upload(values, *own_memory_);
    held_.memory = own_memory_;
}

void ArraySlot::check(const Argument& argument, Purpose purpose) const {
    const bool is_written = parameter_.descriptor.access() != Access::Read;
    const bool is_raw = Internals::is_raw(argument);
    if (const auto* host = Internals::as<HostArray>(argument)) {
        check_elements(host->type, allocatable_bytes(parameter_.context->properties(), host->type, host->count),
                       is_raw);
        if (is_written && purpose == Purpose::Launch && !host->writable) {
            throw ArgumentError("results cannot go into a const or temporary array");
        }
    } else if (const auto* device = Internals::as<DeviceReference>(argument)) {
        check_elements(device->type, region_of(*device).bytes, is_raw);
        if (is_written && !device->writable) throw ArgumentError("results cannot go into a const DeviceArray");
        if (device->memory->context() != parameter_.context)
            throw ArgumentError("the DeviceArray is of another context");
    } else if (Internals::as<Keep>(argument) == nullptr) {
        throw ArgumentError("expected an array of " + parameter_.descriptor.type().name() + ", but got " +
                            what_is(argument));
    }
    check_constant_size(region_for(argument).bytes);
}

void ArraySlot::check_elements(DataType given, std::size_t bytes, bool is_raw) const {
    if (!is_raw && (given != accepted_ || given.members != accepted_.members)) check_type(given);
    const DataType whole = parameter_.type.type();
    if (given.size == whole.size || bytes % whole.size == 0) return;
    throw ArgumentError(counted(bytes / given.size, "element") + " of " + given.name() + " are no whole number of " +
                        parameter_.info.type_name + ", which has " + counted(whole.size, "byte"));
}

void ArraySlot::check_type(DataType given) const {
    const DataType declared = parameter_.descriptor.type();
    std::string mismatch = parameter_.type.array_mismatch(given);
    // Where the kernel takes anything, the declaration is all there is to go by.
    if (parameter_.type.type().kind == DataType::Kind::Void && !same_layout(given, declared) &&
        !serves_for(given, declared)) {
        mismatch = ParameterType::types_differ;
    }
    if (mismatch == ParameterType::types_differ) {
        mismatch = "expected an array of " + declared.name() + ", but got one of " + given.name();
        if (declared.lanes == 3 && given == lane_type(declared)) {
            mismatch += "; a vector of three takes the room of four, so use Vector<T, 3>, or raw_bytes if it is padded";
        }
    }
    if (!mismatch.empty()) throw ArgumentError(mismatch);
    accepted_ = given;
}

void ArraySlot::check_constant_size(std::size_t bytes) const {
    const DeviceProperties& device = parameter_.context->properties();
    if (parameter_.info.address_space != AddressSpace::Constant || bytes <= device.constant_memory) return;
    throw DeviceError(counted(bytes, "byte") + " of constant memory exceed the " +
                      std::to_string(device.constant_memory) + " that " + device.name + " has");
}

Region ArraySlot::region_for(const Argument& argument) const {
    if (const auto* host = Internals::as<HostArray>(argument)) return {own_memory_.get(), 0, host->bytes()};
    const auto* device = Internals::as<DeviceReference>(argument);
    return region_of(device != nullptr ? *device : held_);
}

void ArraySlot::assign(const Argument& argument, bool uploads, Transfers& transfers) {
    if (const auto* device = Internals::as<DeviceReference>(argument)) {
        held_ = *device;
        return;
    }
    const HostArray& host = *Internals::as<HostArray>(argument);
    if (uploads) {
        transfers.upload(host, *own_memory_);
    } else {
        own_memory_->resize(host.bytes());
    }
    if (held_.memory != own_memory_) held_ = {own_memory_, {}};
}

void ArraySlot::bind(backend::Kernel& kernel, const Region& region) {
    const backend::Buffer* buffer = region.bytes > 0 ? region.memory->buffer() : nullptr;
    // A driver holds the size of the whole buffer against its constant memory.
    const bool is_too_large = parameter_.info.address_space == AddressSpace::Constant &&
                              region.memory->capacity_bytes() > parameter_.context->properties().constant_memory;
    const bool is_part = region.offset > 0 || is_too_large;
    const Bound wanted =
        buffer == nullptr ? Bound{} : Bound{region.memory->serial(), region.offset, is_part ? region.bytes : 0};
    if (bound_ == wanted) return;

    Owned<backend::Buffer> part = wanted.bytes > 0 ? own(buffer->part(region.offset, region.bytes)) : nullptr;
    kernel.set_object(parameter_.index, part ? part.get() : buffer);
    bound_part_ = std::move(part);
    bound_ = wanted;
}

const HostArray& ArraySlot::download_target(const Argument& argument) const {
    if (!is_given()) throw ArgumentError("there is nothing to download: it was never given, and has no initializer");
    const auto* host = Internals::as<HostArray>(argument);
    if (host == nullptr || !host->writable) throw ArgumentError("a download needs a host array that can be written");
    if (!Internals::is_raw(argument)) check_type(host->type);
    if (const std::size_t bytes = region_of(held_).bytes; host->bytes() != bytes) {
        throw ArgumentError("it holds " + counted(bytes / host->type.size, "element") + ", but the host array has " +
                            std::to_string(host->count));
    }
    return *host;
}

std::size_t ArraySlot::size() const {
    return is_given() ? region_of(held_).bytes / parameter_.descriptor.type().size : 0;
}

}  // namespace clprog::detail
