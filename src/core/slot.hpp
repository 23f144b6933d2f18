#pragma once

#include <clprog/argument.hpp>
#include <clprog/descriptor.hpp>
#include <clprog/kernel_info.hpp>
#include <cstddef>
#include <memory>
#include <optional>

#include "memory/device_memory.hpp"
#include "memory/transfers.hpp"

namespace clprog::detail {

/// A declared parameter and what it holds. `check` changes nothing, so a call checks every slot before it assigns any.
class Slot {
public:
    /// Takes on the descriptor's initializer. All three must outlive the slot.
    Slot(const std::shared_ptr<ContextState>& context, const ParameterInfo& parameter, const Descriptor& descriptor);

    /// In a launch the declared access decides what is transferred; `Kernel::upload` always uploads.
    enum class Use { Launch, Upload };

    /// Throws if the slot cannot take the argument. Returns the bytes of local memory that it would then need.
    std::size_t check(const Argument& argument, Use use) const;  // NOLINT(modernize-use-nodiscard): often only a check
    void assign(const Argument& argument, Use use, Transfers& transfers);
    /// Tells the kernel, unless it already has this value.
    void bind(backend::Kernel& kernel, std::size_t index);

    /// The host array that a launch with this argument reads back, or null.
    [[nodiscard]] const HostArray* output(const Argument& argument) const;
    /// The host array, if it can take what the slot holds. Throws otherwise.
    [[nodiscard]] const HostArray& download_target(const Argument& argument) const;

    /// Only for an array that has been given.
    [[nodiscard]] const DeviceMemory& memory() const { return *memory_; }
    /// Tells whether an assignment allocated.
    [[nodiscard]] std::size_t own_serial() const { return own_memory_ ? own_memory_->serial() : 0; }
    [[nodiscard]] std::size_t size() const;

private:
    [[nodiscard]] bool has_content() const { return value_ || local_count_ || memory_; }
    [[nodiscard]] std::size_t local_bytes(std::size_t count) const;
    void check_array(const Argument& argument, Use use) const;
    void check_element_type(DataType given) const;
    void check_constant_size(std::size_t bytes) const;

    const ContextState* context_;
    const ParameterInfo* parameter_;
    const Descriptor* descriptor_;
    std::optional<Value> value_;
    std::optional<std::size_t> local_count_;
    std::shared_ptr<DeviceMemory> own_memory_;
    std::shared_ptr<DeviceMemory> memory_;  // own_memory_, or a DeviceArray's
    bool bound_ = false;
    std::size_t bound_serial_ = 0;
};

}  // namespace clprog::detail
