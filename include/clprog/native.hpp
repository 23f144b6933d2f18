// The driver's own handles, for what clprog does not wrap, and for programs that have their own. This is the only
// header that includes OpenCL's.
//
// A handle is borrowed: it is valid while its object lives. An array's handle changes when it outgrows its capacity.
// Each function throws DeviceError for an object of the other back end.
#pragma once

#include <clprog/detail/api.hpp>

// Before C++20, include nothing more, so that the message of api.hpp is the only error.
#if __cplusplus >= 202002L

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#include <CL/cl.h>

#include <clprog/context.hpp>
#include <clprog/device_array.hpp>
#include <clprog/program.hpp>

namespace clprog::detail {
CLPROG_API AdoptedMemory adopt_buffer(const Context& context, DataType type, cl_mem buffer);
CLPROG_API AdoptedMemory adopt_cuda_pointer(const Context& context, DataType type, void* pointer, std::size_t size);
}  // namespace clprog::detail

namespace clprog::native {

[[nodiscard]] CLPROG_API cl_device_id device(const Device& device);
[[nodiscard]] CLPROG_API cl_context context(const Context& context);
[[nodiscard]] CLPROG_API cl_command_queue queue(const Context& context);
[[nodiscard]] CLPROG_API cl_program program(const Program& program);
/// For queries. Do not set its arguments: clprog would not notice.
[[nodiscard]] CLPROG_API cl_kernel kernel(const Kernel& kernel);
/// Null while the array has never held an element.
[[nodiscard]] CLPROG_API cl_mem buffer(const DeviceArrayBase& array);

/// The CUstream of a context, in its device's primary CUDA context.
[[nodiscard]] CLPROG_API void* cuda_stream(const Context& context);
/// The device address of an array.
[[nodiscard]] CLPROG_API void* cuda_pointer(const DeviceArrayBase& array);

/// A context that works through your queue, in order with your own commands. It holds a reference of its own, so you
/// release yours as before. Throws ArgumentError for a queue that runs out of order.
[[nodiscard]] CLPROG_API Context adopt(cl_command_queue queue);

/// An array over the whole of your buffer, to which it holds a reference of its own. It cannot grow beyond the buffer.
/// Throws ArgumentError for a buffer of another OpenCL context, or one whose size is not a multiple of `T`'s.
template <class T>
[[nodiscard]] DeviceArray<T> adopt(const Context& context, cl_mem buffer) {
    return DeviceArray<T>(detail::adopt_buffer(context, DataType::of<T>(), buffer));
}

/// A context that works through your stream, of the device's primary context. Keep the stream alive while it is used.
[[nodiscard]] CLPROG_API Context adopt_cuda_stream(const Device& device, void* stream);

/// An array over `size` elements of your device memory, which you keep alive while it is used, and free yourself.
/// Throws ArgumentError unless all of them lie in allocated device memory.
template <class T>
[[nodiscard]] DeviceArray<T> adopt_cuda_pointer(const Context& context, T* pointer, std::size_t size) {
    return DeviceArray<T>(detail::adopt_cuda_pointer(context, DataType::of<T>(), pointer, size));
}

}  // namespace clprog::native

#endif
