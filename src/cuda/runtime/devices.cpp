#include "core/backend.hpp"
#include "core/concat.hpp"
#include "cuda/runtime/compiler.hpp"
#include "cuda/runtime/driver.hpp"
#include "cuda/runtime/queue.hpp"

namespace clprog::cuda {

using detail::concat;

namespace {

DeviceProperties describe(CUdevice device, int ordinal, const Target& target, int driver_version) {
    const auto attribute = [&](CUdevice_attribute which) { return device_attribute(device, which); };
    std::array<char, 256> name = {};
    check(driver().device_name(name.data(), name.size() - 1, device), "describe a device");
    std::size_t memory = 0;
    check(driver().device_memory(&memory, device), "describe a device");
    return {
        .id = concat("cuda:", ordinal),
        .backend = "cuda",
        .name = name.data(),
        .vendor = "NVIDIA Corporation",
        .platform = "CUDA",
        .version = concat("compute capability ", target.architecture / 10, ".", target.architecture % 10),
        .driver_version = concat(driver_version / 1000, ".", driver_version % 1000 / 10),
        .extensions = {"cl_khr_byte_addressable_store", "cl_khr_fp16", "cl_khr_fp64",
                       "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
                       "cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics", "cl_khr_local_int32_base_atomics",
                       "cl_khr_local_int32_extended_atomics"},
        .is_gpu = true,
        .shares_host_memory = attribute(CU_DEVICE_ATTRIBUTE_INTEGRATED) != 0,
        .has_half = true,
        .has_double = true,
        .compute_units = attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        .clock_mhz = attribute(CU_DEVICE_ATTRIBUTE_CLOCK_RATE) / 1000,
        .global_memory = memory,
        .local_memory = attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
        // __constant data lies in global memory here. The limit is kept, so that the same code also runs on OpenCL.
        .constant_memory = attribute(CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY),
        .max_allocation = memory,
        .max_work_group_size = attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        .max_work_group_extent = {attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X),
                                  attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y),
                                  attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z)},
        // The alignment of the widest load, so that a kernel may cast its pointer to one of float4.
        .view_alignment = 16,
    };
}

class Device final : public backend::Device {
public:
    Device(CUdevice device, const Target& target, DeviceProperties properties)
        : device_(device), target_(target), properties_(std::move(properties)) {}

    [[nodiscard]] const DeviceProperties& properties() const override { return properties_; }
    [[nodiscard]] std::unique_ptr<backend::Queue> open() const override { return open_queue(device_, target_); }
    [[nodiscard]] std::unique_ptr<backend::Queue> adopt(void* queue) const override {
        return open_queue(device_, target_, static_cast<CUstream>(queue));
    }

private:
    CUdevice device_;
    Target target_;
    DeviceProperties properties_;
};

}  // namespace
}  // namespace clprog::cuda

// A device for which we cannot compile is left out, or it could become a default on which nothing runs.
std::vector<std::shared_ptr<const clprog::backend::Device>> clprog::backend::cuda_devices() {
    using namespace cuda;
    if (!driver().is_complete() || driver().initialize(0) != CUDA_SUCCESS) return {};
    int version = 0;
    int count = 0;
    check(driver().version(&version), "tell its version");
    check(driver().device_count(&count), "count its devices");

    std::vector<std::shared_ptr<const backend::Device>> devices;
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        CUdevice device = 0;
        check(driver().device(&device, ordinal), "find a device");
        const std::size_t architecture = 10 * device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                                         device_attribute(device, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
        const Target target{.architecture = static_cast<int>(architecture), .driver_major = version / 1000};
        if (!can_compile_for(target)) continue;
        devices.push_back(std::make_shared<cuda::Device>(device, target, describe(device, ordinal, target, version)));
    }
    return devices;
}
