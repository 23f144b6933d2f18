#include <clprog/error.hpp>
#include <clprog/native.hpp>

#include "core/internals.hpp"
#include "core/kernel_state.hpp"
#include "core/program_state.hpp"

namespace clprog::native {
namespace {

using detail::Internals;

template <class Handle>
Handle handle_of(const backend::Object* object, const Device& owner, const std::string& wanted = "opencl") {
    const std::string& actual = owner.properties().backend;
    if (actual != wanted) throw DeviceError("no " + wanted + " handle: " + owner.name() + " is used through " + actual);
    return object != nullptr ? static_cast<Handle>(object->native()) : nullptr;
}

template <class Handle>
Handle handle_of(const DeviceArrayBase& array, const std::string& wanted) {
    const Context owner = array.context();
    return handle_of<Handle>(Internals::state(array)->buffer(), owner.device(), wanted);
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

}  // namespace clprog::native
