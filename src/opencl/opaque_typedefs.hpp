#pragma once

#include <clprog/kernel_info.hpp>
#include <span>
#include <string>

#include "opencl/api.hpp"

namespace clprog::opencl {

/// Drivers report a typedef by its own name. Where a parameter's is a typedef of `image2d_t`, `image3d_t` or
/// `sampler_t`, this puts that name in its place. It costs a build only if there may be such a typedef.
void resolve_opaque_typedefs(std::span<KernelInfo> kernels, const cl::Context& context, const cl::Device& device,
                             const std::string& source, const std::string& options);

}  // namespace clprog::opencl
