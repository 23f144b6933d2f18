#pragma once

#include <clprog/data_type.hpp>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/context_state.hpp"

namespace clprog::detail {

/// The bytes in `count` elements. Throws DeviceError, with both numbers, if one buffer of the device cannot hold them.
std::size_t allocatable_bytes(const DeviceProperties& device, DataType type, std::size_t count);

/// A growing device buffer: the storage of a DeviceArray or of an array parameter.
class DeviceMemory {
public:
    DeviceMemory(std::shared_ptr<ContextState> context, DataType type) : context_(std::move(context)), type_(type) {}
    DeviceMemory(const DeviceMemory&) = delete;
    DeviceMemory& operator=(const DeviceMemory&) = delete;
    ~DeviceMemory() { uncount(); }

    [[nodiscard]] const std::shared_ptr<ContextState>& context() const { return context_; }
    [[nodiscard]] DataType type() const { return type_; }
    [[nodiscard]] std::size_t bytes() const { return bytes_; }
    [[nodiscard]] std::size_t capacity_bytes() const { return capacity_; }
    /// Null until the first element.
    [[nodiscard]] backend::Buffer* buffer() const { return buffer_.get(); }
    /// Tells this buffer from every other of its context, past or present, as its address cannot; 0 if there is none.
    [[nodiscard]] std::size_t serial() const { return serial_; }

    /// Keeps the leading bytes, and zeroes the new ones.
    void resize(std::size_t bytes);
    /// For a caller that is about to write every byte.
    void resize_for_overwrite(std::size_t bytes);

private:
    void grow(std::size_t bytes, std::size_t bytes_to_keep);
    void uncount() const;

    std::shared_ptr<ContextState> context_;
    DataType type_;
    Owned<backend::Buffer> buffer_;
    std::size_t bytes_ = 0;
    std::size_t capacity_ = 0;
    std::size_t serial_ = 0;
};

}  // namespace clprog::detail
