#include "cuda/runtime/driver.hpp"

#include <clprog/error.hpp>
#include "core/concat.hpp"

namespace clprog::cuda {

using detail::concat;

const Driver& driver() {
    static const Driver loaded;
    return loaded;
}

void check(CUresult result, const char* action) {
    if (result == CUDA_SUCCESS) return;
    const char* name = nullptr;
    const char* description = nullptr;
    driver().error_name(result, &name);
    driver().error_string(result, &description);
    const bool is_kernel_fault = result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_MISALIGNED_ADDRESS ||
                                 result == CUDA_ERROR_LAUNCH_FAILED || result == CUDA_ERROR_LAUNCH_TIMEOUT;
    throw DeviceError(concat("CUDA could not ", action, ": ", description != nullptr ? description : "unknown error",
                             " (", name != nullptr ? name : std::to_string(result), ")",
                             is_kernel_fault ? "; after a kernel's fault CUDA works again only in a new process" : ""));
}

std::size_t device_attribute(CUdevice device, CUdevice_attribute attribute) {
    int value = 0;
    check(driver().device_attribute(&value, attribute, device), "describe a device");
    return static_cast<std::size_t>(value);
}

}  // namespace clprog::cuda
