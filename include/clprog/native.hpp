// The driver's own handles, for what clprog does not wrap. This is the only header that includes OpenCL's.
//
// A handle is borrowed: it lasts as long as its object, and an array's only until that grows beyond its capacity.
// Each function throws DeviceError for an object of the other back end.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <clprog/context.hpp>
#include <clprog/device_array.hpp>
#include <clprog/program.hpp>

namespace clprog::native {

[[nodiscard]] cl_device_id device(const Device& device);
[[nodiscard]] cl_context context(const Context& context);
[[nodiscard]] cl_command_queue queue(const Context& context);
[[nodiscard]] cl_program program(const Program& program);
/// For queries. Do not set its arguments: clprog would not notice.
[[nodiscard]] cl_kernel kernel(const Kernel& kernel);
/// Null while the array has never held an element.
[[nodiscard]] cl_mem buffer(const DeviceArrayBase& array);

/// The CUstream of a context, in its device's primary CUDA context.
[[nodiscard]] void* cuda_stream(const Context& context);
/// The device address of an array.
[[nodiscard]] void* cuda_pointer(const DeviceArrayBase& array);

}  // namespace clprog::native
