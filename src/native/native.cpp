#include <clprog/error.hpp>
#include <clprog/native.hpp>

#include "core/device_choice.hpp"
#include "core/internals.hpp"
#include "core/text.hpp"
#include "launch/kernel_state.hpp"
#include "launch/program_state.hpp"

namespace clprog::native {
namespace {

using detail::Internals;

void require_backend(const Device& owner, const std::string& wanted) {
    const std::string& actual = owner.properties().backend;
    if (actual != wanted) throw DeviceError("no " + wanted + " handle: " + owner.name() + " is used through " + actual);
}

template <class Handle>
Handle handle_of(const backend::Object* object, const Device& owner, const std::string& wanted = "opencl") {
    require_backend(owner, wanted);
    return object != nullptr ? static_cast<Handle>(object->native()) : nullptr;
}

template <class Handle>
Handle handle_of(const DeviceArrayBase& array, const std::string& wanted) {
    const Context owner = array.context();
    return handle_of<Handle>(Internals::state(array)->buffer(), owner.device(), wanted);
}

/// Asks the driver about one of the user's objects.
template <class Answer, class Query, class Handle>
Answer ask(Query query, Handle handle, cl_uint question, const char* noun) {
    Answer answer = {};
    constexpr std::size_t size = sizeof(Answer);  // NOLINT(bugprone-sizeof-expression): an answer may be a handle
    if (handle == nullptr || query(handle, question, size, static_cast<void*>(&answer), nullptr) != CL_SUCCESS) {
        throw ArgumentError(std::string("cannot adopt the handle: it is not an OpenCL ") + noun);
    }
    return answer;
}

Device device_of(cl_command_queue queue) {
    // A sub-device is described by the device that it is a part of.
    for (auto* id = ask<cl_device_id>(clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE, "queue"); id != nullptr;
         id = ask<cl_device_id>(clGetDeviceInfo, id, CL_DEVICE_PARENT_DEVICE, "device")) {
        for (const Device& device : detail::opencl_devices()) {
            if (Internals::state(device)->native() == id) return device;
        }
    }
    throw DeviceError("the queue's device is not among those that the OpenCL loader lists");
}

}  // namespace

cl_device_id device(const Device& device) { return handle_of<cl_device_id>(Internals::state(device).get(), device); }

cl_context context(const Context& context) {
    detail::require_driver();
    cl_context handle = nullptr;
    if (clGetCommandQueueInfo(queue(context), CL_QUEUE_CONTEXT, sizeof(cl_context), static_cast<void*>(&handle),
                              nullptr) != CL_SUCCESS) {
        throw DeviceError("the driver does not know the context of its queue");
    }
    return handle;
}

cl_command_queue queue(const Context& context) {
    return handle_of<cl_command_queue>(&Internals::state(context)->queue(), context.device());
}

cl_program program(const Program& program) {
    return handle_of<cl_program>(&Internals::state(program)->compiled->module(), program.device());
}

cl_kernel kernel(const Kernel& kernel) {
    const auto& state = Internals::state(kernel);
    return state ? handle_of<cl_kernel>(&state->kernel(), state->context().device()) : nullptr;
}

cl_mem buffer(const DeviceArrayBase& array) { return handle_of<cl_mem>(array, "opencl"); }

void* cuda_stream(const Context& context) {
    return handle_of<void*>(&Internals::state(context)->queue(), context.device(), "cuda");
}

void* cuda_pointer(const DeviceArrayBase& array) { return handle_of<void*>(array, "cuda"); }

Context adopt(cl_command_queue queue) {
    detail::require_driver();
    const auto properties =
        ask<cl_command_queue_properties>(clGetCommandQueueInfo, queue, CL_QUEUE_PROPERTIES, "queue");
    if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0) {
        throw ArgumentError("cannot adopt a queue that runs out of order; make an in-order one in the same context");
    }
    return detail::adopt_queue(device_of(queue), queue);
}

Context adopt_cuda_stream(const Device& device, void* stream) {
    require_backend(device, "cuda");
    return detail::adopt_queue(device, stream);
}

}  // namespace clprog::native

namespace clprog::detail {

AdoptedMemory adopt_buffer(const Context& context, DataType type, cl_mem buffer) {
    require_driver();
    native::require_backend(context.device(), "opencl");
    const auto bytes = native::ask<std::size_t>(clGetMemObjectInfo, buffer, CL_MEM_SIZE, "buffer");
    if (bytes % type.size != 0) {
        throw ArgumentError("a buffer of " + counted(bytes, "byte") + " is not a whole number of " + type.name());
    }
    return {std::make_shared<DeviceMemory>(Internals::state(context), type, buffer, bytes)};
}

AdoptedMemory adopt_cuda_pointer(const Context& context, DataType type, void* pointer, std::size_t size) {
    require_driver();
    native::require_backend(context.device(), "cuda");
    const std::size_t bytes = allocatable_bytes(context.device().properties(), type, size);
    return {std::make_shared<DeviceMemory>(Internals::state(context), type, pointer, bytes)};
}

}  // namespace clprog::detail
