#pragma once

#include <clprog/context.hpp>
#include <clprog/data_type.hpp>
#include <cstddef>
#include <memory>
#include <utility>

namespace clprog {

namespace detail {
CLPROG_API std::shared_ptr<void> allocate_pinned(const Context& context, DataType type, std::size_t count);
}

/// A contiguous host array of fixed size in page-locked memory, which a GPU reads and writes several times faster than
/// ordinary memory. Allocating one is slow, so reuse it.
template <class T>
class PinnedArray {
public:
    using value_type = T;

    PinnedArray() = default;
    /// `size` zeros. Throws DeviceError if the driver cannot provide that many.
    PinnedArray(const Context& context, std::size_t size)
        : memory_(detail::allocate_pinned(context, DataType::of<T>(), size)), size_(size) {}

    PinnedArray(PinnedArray&& other) noexcept
        : memory_(std::move(other.memory_)), size_(std::exchange(other.size_, 0)) {}
    PinnedArray& operator=(PinnedArray&& other) noexcept {
        memory_ = std::move(other.memory_);
        size_ = std::exchange(other.size_, 0);
        return *this;
    }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] T* data() { return static_cast<T*>(memory_.get()); }
    [[nodiscard]] const T* data() const { return static_cast<const T*>(memory_.get()); }
    [[nodiscard]] T* begin() { return data(); }
    [[nodiscard]] const T* begin() const { return data(); }
    [[nodiscard]] T* end() { return data() + size_; }
    [[nodiscard]] const T* end() const { return data() + size_; }
    T& operator[](std::size_t index) { return data()[index]; }
    const T& operator[](std::size_t index) const { return data()[index]; }

private:
    std::shared_ptr<void> memory_;
    std::size_t size_ = 0;
};

}  // namespace clprog
