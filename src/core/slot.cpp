#include "core/slot.hpp"

#include <algorithm>
#include <clprog/error.hpp>
#include <cstring>

#include "core/conversion.hpp"
#include "core/internals.hpp"
#include "core/text.hpp"

namespace clprog::detail {

using Kind = Descriptor::Kind;

Slot::Slot(const std::shared_ptr<ContextState>& context, const ParameterInfo& parameter, const Descriptor& descriptor)
    : context_(context.get()), parameter_(&parameter), descriptor_(&descriptor) {
    const DataType type = descriptor.type();
    if (descriptor.kind() == Kind::Array) own_memory_ = std::make_shared<DeviceMemory>(context, type);

    const auto initializer = descriptor.initializer_bytes();
    if (!initializer) return;
    if (descriptor.kind() == Kind::Scalar) {
        value_ = Value{type, std::string(reinterpret_cast<const char*>(initializer->data()), initializer->size())};
    } else if (descriptor.kind() == Kind::LocalMemory) {
        std::memcpy(&local_count_.emplace(), initializer->data(), sizeof(std::size_t));
    } else {
        const std::size_t count = initializer->size() / type.size;
        check_constant_size(allocatable_bytes(context->properties(), type, count));
        const HostArray values{.type = type, .count = count, .data = const_cast<std::byte*>(initializer->data())};
        Transfers(*context, Completion::Never).upload(values, *own_memory_);
        memory_ = own_memory_;
    }
}

std::size_t Slot::check(const Argument& argument, Use use) const {
    if (Internals::as<Keep>(argument) != nullptr) {
        if (!has_content()) throw ArgumentError("there is nothing to keep: it was never given, and has no initializer");
        if (memory_) check_constant_size(memory_->bytes());
        return local_count_ ? local_bytes(*local_count_) : 0;
    }
    if (descriptor_->kind() == Kind::Array) {
        check_array(argument, use);
        return 0;
    }
    const auto* value = Internals::as<Value>(argument);
    if (descriptor_->kind() == Kind::LocalMemory) {
        if (value == nullptr) throw ArgumentError("expected a number of elements, but got an array");
        return local_bytes(as_count(*value));
    }
    if (value == nullptr) throw ArgumentError("expected " + descriptor_->type().name() + ", but got an array");
    if (value->type != descriptor_->type()) (void)converted(*value, descriptor_->type());
    return 0;
}

void Slot::check_array(const Argument& argument, Use use) const {
    const bool written = descriptor_->access() != Access::Read;
    if (const auto* host = Internals::as<HostArray>(argument)) {
        check_element_type(host->type);
        if (written && use == Use::Launch && !host->writable) {
            throw ArgumentError("results cannot go into a const or temporary array");
        }
        check_constant_size(allocatable_bytes(context_->properties(), host->type, host->count));
    } else if (const auto* device = Internals::as<DeviceReference>(argument)) {
        check_element_type(device->memory->type());
        if (written && !device->writable) throw ArgumentError("results cannot go into a const DeviceArray");
        if (device->memory->context().get() != context_) throw ArgumentError("the DeviceArray is of another context");
        check_constant_size(device->memory->bytes());
    } else {
        throw ArgumentError("expected an array of " + descriptor_->type().name() + ", but got a single value");
    }
}

void Slot::check_element_type(DataType given) const {
    if (same_layout(given, descriptor_->type())) return;
    throw ArgumentError("expected an array of " + descriptor_->type().name() + ", but got one of " + given.name());
}

void Slot::check_constant_size(std::size_t bytes) const {
    const DeviceProperties& device = context_->properties();
    if (parameter_->address_space != AddressSpace::Constant || bytes <= device.constant_memory) return;
    throw DeviceError(counted(bytes, "byte") + " of constant memory exceed the " +
                      std::to_string(device.constant_memory) + " that " + device.name + " has");
}

std::size_t Slot::local_bytes(std::size_t count) const {
    const DeviceProperties& device = context_->properties();
    const DataType type = descriptor_->type();
    // Drivers refuse a size of zero.
    if (count <= device.local_memory / type.size) return std::max<std::size_t>(count, 1) * type.size;
    const bool overflows = count > SIZE_MAX / type.size;
    throw DeviceError(counted(count, "element") + " of " + type.name() +
                      (overflows ? "" : " (" + counted(count * type.size, "byte") + ")") + " exceed the " +
                      counted(device.local_memory, "byte") + " of local memory that " + device.name + " has");
}

void Slot::assign(const Argument& argument, Use use, Transfers& transfers) {
    if (const auto* host = Internals::as<HostArray>(argument)) {
        if (descriptor_->access() == Access::Write && use == Use::Launch) {
            own_memory_->resize(host->bytes());
        } else {
            transfers.upload(*host, *own_memory_);
        }
        memory_ = own_memory_;
    } else if (const auto* device = Internals::as<DeviceReference>(argument)) {
        memory_ = device->memory;
    } else if (const auto* given = Internals::as<Value>(argument)) {
        if (descriptor_->kind() == Kind::LocalMemory) {
            const std::size_t count = as_count(*given);
            bound_ = bound_ && local_count_ == count;
            local_count_ = count;
        } else {
            Value value = converted(*given, descriptor_->type());
            bound_ = bound_ && value_->bytes == value.bytes;
            value_ = std::move(value);
        }
    }
}

void Slot::bind(backend::Kernel& kernel, std::size_t index) {
    if (memory_) {
        const bool empty = memory_->bytes() == 0;
        const std::size_t serial = empty ? 0 : memory_->serial();
        if (!bound_ || serial != bound_serial_) kernel.set_buffer(index, empty ? nullptr : memory_->buffer());
        bound_serial_ = serial;
    } else if (!bound_ && value_) {
        kernel.set_value(index, value_->bytes.data(), value_->bytes.size());
    } else if (!bound_) {
        kernel.set_local_memory(index, local_bytes(*local_count_));
    }
    bound_ = true;
}

const HostArray* Slot::output(const Argument& argument) const {
    const auto* host = Internals::as<HostArray>(argument);
    return host != nullptr && host->count > 0 && descriptor_->access() != Access::Read ? host : nullptr;
}

const HostArray& Slot::download_target(const Argument& argument) const {
    if (descriptor_->kind() != Kind::Array) throw ArgumentError("only an array parameter can be downloaded");
    if (!memory_) throw ArgumentError("there is nothing to download: it was never given, and has no initializer");
    const auto* host = Internals::as<HostArray>(argument);
    if (host == nullptr || !host->writable) throw ArgumentError("a download needs a host array that can be written");
    check_element_type(host->type);
    if (host->bytes() != memory_->bytes()) {
        throw ArgumentError("it holds " + counted(size(), "element") + ", but the host array has " +
                            std::to_string(host->count));
    }
    return *host;
}

std::size_t Slot::size() const {
    if (memory_) return memory_->bytes() / descriptor_->type().size;
    return local_count_.value_or(value_ ? 1 : 0);
}

}  // namespace clprog::detail
