#include <algorithm>
#include <clprog/device.hpp>
#include <mutex>

#include "core/backend.hpp"
#include "core/device_choice.hpp"
#include "core/internals.hpp"
#include "platform/process.hpp"

namespace clprog {
namespace {

std::vector<Device> list_devices(std::vector<std::shared_ptr<const backend::Device>> (*list)()) {
    detail::require_driver();
    // Some drivers set themselves up on the first query, and not safely from two threads.
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    std::vector<Device> found;
    for (auto& device : list()) found.push_back(detail::Internals::wrap<Device>(std::move(device)));
    return found;
}

std::vector<Device> cuda_devices() {
#ifdef CLPROG_WITH_CUDA
    return list_devices(backend::cuda_devices);
#else
    return {};
#endif
}

}  // namespace

std::vector<Device> detail::opencl_devices() { return list_devices(backend::opencl_devices); }

const DeviceProperties& Device::properties() const { return state_->properties(); }

bool Device::supports(Precision precision) const {
    if (precision == Precision::Half) return properties().has_half;
    return precision != Precision::Double || properties().has_double;
}

bool Device::has_extension(std::string_view extension) const {
    const auto& extensions = properties().extensions;
    return std::find(extensions.begin(), extensions.end(), extension) != extensions.end();
}

std::vector<Device> devices() {
    std::vector<Device> all = detail::opencl_devices();
    for (Device& device : cuda_devices()) all.push_back(std::move(device));
    return all;
}

Device choose_device(std::string_view selector) {
    return detail::choose_among(selector, detail::opencl_devices, cuda_devices);
}

}  // namespace clprog
