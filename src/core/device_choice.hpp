#pragma once

#include <clprog/device.hpp>
#include <functional>
#include <string_view>
#include <vector>

namespace clprog::detail {

/// Every OpenCL device, without starting CUDA.
std::vector<Device> opencl_devices();

/// Lists one back end's devices. Starting a driver is slow, so it is called only if the answer depends on it.
using DeviceLister = std::function<std::vector<Device>()>;

/// `choose_device`, among the given devices.
Device choose_among(std::string_view selector, const DeviceLister& opencl, const DeviceLister& cuda);

}  // namespace clprog::detail
