#pragma once

#include <clprog/detail/host_array.hpp>
#include <cstddef>
#include <memory>

#include "core/context_state.hpp"
#include "memory/allocation.hpp"

namespace clprog::detail {

/// The storage of an Image.
class ImageMemory {
public:
    /// Throws ArgumentError for a shape that no image has, and DeviceError for one beyond the device.
    ImageMemory(std::shared_ptr<ContextState> context, const backend::ImageShape& shape);

    [[nodiscard]] const std::shared_ptr<ContextState>& context() const { return context_; }
    [[nodiscard]] const backend::ImageShape& shape() const { return shape_; }
    [[nodiscard]] const backend::Image& image() const { return *image_; }
    [[nodiscard]] std::size_t pixels() const { return shape_.extent[0] * shape_.extent[1] * shape_.extent[2]; }
    [[nodiscard]] Use use(bool writes) { return {&history_, 0, allocation_.bytes(), writes}; }

    void upload(const HostArray& from);
    void download(const HostArray& to);

private:
    void check_size(const HostArray& host) const;

    std::shared_ptr<ContextState> context_;
    backend::ImageShape shape_;
    Allocation allocation_;
    Owned<backend::Image> image_;
    UseHistory history_;
};

/// Throws ArgumentError for an image that has been moved from.
ImageMemory& present(const std::shared_ptr<ImageMemory>& memory);

}  // namespace clprog::detail
