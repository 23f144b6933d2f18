#pragma once

#include <memory>

#include "opencl/api.hpp"

namespace clprog::opencl {

/// Throws DeviceError if the device has no such pixels.
std::unique_ptr<backend::Image> allocate_image(const cl::Context& context, const cl::CommandQueue& queue,
                                               const backend::ImageShape& shape);

std::unique_ptr<backend::Object> create_sampler(const cl::Context& context, const Sampler& sampler);

}  // namespace clprog::opencl
