#pragma once

#include <clprog/kernel_info.hpp>
#include <span>
#include <vector>

#include "launch/image_slots.hpp"

namespace clprog::detail {

/// The uses of images that OpenCL leaves undefined, and that involve more than one parameter of a call.
class ImageRules {
public:
    /// The kernel and the slots must outlive this.
    ImageRules(const KernelInfo& kernel, std::vector<ImageSlot*> images, std::vector<SamplerSlot*> samplers)
        : kernel_(kernel), images_(std::move(images)), samplers_(std::move(samplers)) {}

    /// For arguments that the slots have checked. Throws ArgumentError.
    void check(std::span<const Argument> arguments) const;

private:
    void refuse_reading_an_output(std::span<const Argument> arguments) const;
    void refuse_interpolating_integers(std::span<const Argument> arguments) const;

    const KernelInfo& kernel_;
    std::vector<ImageSlot*> images_;
    std::vector<SamplerSlot*> samplers_;
};

}  // namespace clprog::detail
