#pragma once

#include <clprog/device.hpp>
#include <clprog/grid.hpp>
#include <clprog/kernel_info.hpp>
#include <optional>

#include "core/backend.hpp"

namespace clprog::detail {

/// The launch that a grid asks of this kernel; none for an empty grid. Throws ArgumentError for a grid that contradicts
/// itself or the kernel, and DeviceError for one beyond the device.
[[nodiscard]] std::optional<backend::Launch> launch_shape(const Grid& grid, const KernelInfo& kernel,
                                                          const DeviceProperties& device);

}  // namespace clprog::detail
