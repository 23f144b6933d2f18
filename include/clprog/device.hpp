#pragma once

#include <array>
#include <clprog/detail/fwd.hpp>
#include <clprog/precision.hpp>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace clprog {

/// What a device is and can do. Sizes of memory are in bytes.
struct DeviceProperties {
    std::string id;       ///< "platform:device" indices, or "cuda:N"; as a selector it chooses this device
    std::string backend;  ///< "opencl" or "cuda"
    std::string name;
    std::string vendor;
    std::string platform;
    std::string version;
    std::string driver_version;
    std::vector<std::string> extensions;
    bool is_cpu = false;  ///< a simulator may be of several kinds at once
    bool is_gpu = false;
    bool is_accelerator = false;
    bool shares_host_memory = false;
    bool has_half = false;
    bool has_double = false;
    std::size_t compute_units = 1;
    std::size_t clock_mhz = 0;
    std::size_t float_vector_width = 1;  ///< lanes of a native vector
    std::size_t double_vector_width = 1;
    std::size_t global_memory = 0;
    std::size_t local_memory = 0;     ///< for one work-group
    std::size_t constant_memory = 0;  ///< for one `__constant` argument
    std::size_t max_allocation = 0;
    std::size_t max_work_group_size = 1;
    std::array<std::size_t, 3> max_work_group_extent = {1, 1, 1};
    /// A kernel uses a DeviceView in place if it starts at a multiple of this. Any other view is copied.
    std::size_t view_alignment = 1;
    bool has_images = false;
    std::array<std::size_t, 3> max_image2d_extent = {};  ///< in pixels
    std::array<std::size_t, 3> max_image3d_extent = {};
};

/// A device that kernels can run on. Cheap to copy.
class CLPROG_API Device {
public:
    [[nodiscard]] const DeviceProperties& properties() const;
    [[nodiscard]] const std::string& id() const { return properties().id; }
    [[nodiscard]] const std::string& name() const { return properties().name; }
    [[nodiscard]] bool is_cpu() const { return properties().is_cpu; }
    [[nodiscard]] bool is_gpu() const { return properties().is_gpu; }
    [[nodiscard]] bool supports(Precision precision) const;
    [[nodiscard]] bool has_extension(std::string_view extension) const;

    friend bool operator==(const Device& a, const Device& b) { return a.id() == b.id(); }

private:
    friend detail::Internals;
    explicit Device(std::shared_ptr<const backend::Device> state) : state_(std::move(state)) {}

    std::shared_ptr<const backend::Device> state_;
};

/// Every device of every back end. Empty where there is no driver.
[[nodiscard]] CLPROG_API std::vector<Device> devices();

/// The best device for the first keyword of a comma-separated list that matches any. A keyword is
/// - `gpu`, `cpu`, `accelerator`, `opencl`, `cuda` or `default`;
/// - an id such as `0:1` or `cuda:0`, or a platform's index alone;
/// - or part of a device's, vendor's or platform's name, in any case.
///
/// An empty selector stands for the variable CLPROG_DEVICE, then PYOPENCL_CTX, then `default`: a discrete GPU, else
/// any GPU, else a CPU. Throws DeviceError, listing the devices, if nothing matches.
[[nodiscard]] CLPROG_API Device choose_device(std::string_view selector = {});

}  // namespace clprog
