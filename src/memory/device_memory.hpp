#pragma once

#include <clprog/data_type.hpp>
#include <cstddef>
#include <memory>

#include "core/context_state.hpp"
#include "core/use_history.hpp"
#include "memory/allocation.hpp"
#include "memory/region.hpp"

namespace clprog::detail {

/// A growing device buffer: the storage of a DeviceArray or of an array parameter.
class DeviceMemory {
public:
    explicit DeviceMemory(std::shared_ptr<ContextState> context, DataType type = {})
        : context_(std::move(context)), type_(type) {}
    /// Over a buffer of the user's, which cannot grow.
    DeviceMemory(std::shared_ptr<ContextState> context, DataType type, void* handle, std::size_t bytes);

    [[nodiscard]] const std::shared_ptr<ContextState>& context() const { return context_; }
    [[nodiscard]] DataType type() const { return type_; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    [[nodiscard]] std::size_t capacity_bytes() const { return capacity_; }
    [[nodiscard]] Region whole() { return {this, 0, bytes_}; }
    [[nodiscard]] UseHistory& history() { return history_; }
    /// Null until the first element.
    [[nodiscard]] backend::Buffer* buffer() const { return buffer_.get(); }
    /// Identifies the buffer within its context, or is 0 if there is none. Unlike an address, it is never reused.
    [[nodiscard]] std::size_t serial() const { return serial_; }

    /// Keeps the leading bytes, and zeroes the new ones.
    void resize(std::size_t bytes);
    /// For a caller that is about to write every byte.
    void resize_for_overwrite(std::size_t bytes);
    /// Frees the buffer, and leaves the size zero.
    void release() noexcept;

private:
    void grow(std::size_t bytes, std::size_t bytes_to_keep);

    std::shared_ptr<ContextState> context_;
    DataType type_;
    std::unique_ptr<Allocation> allocation_;  // null if the buffer is the user's
    Owned<backend::Buffer> buffer_;
    UseHistory history_;
    std::size_t bytes_ = 0;
    std::size_t capacity_ = 0;
    std::size_t serial_ = 0;
};

}  // namespace clprog::detail
