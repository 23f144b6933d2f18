// What a back end implements. The core validates everything first, so a back end only talks to its driver.
//
// - A failure throws DeviceError, or BuildError for source that does not compile.
// - Any thread may call, and several at once, except that each Kernel and Event has one caller at a time.
// - No size is zero. The core skips empty transfers and launches, and binds a null Buffer for an empty array.
// - An object may be destroyed while queued work still uses it; the work must complete. The Queue goes last.
// - In a forked child, and once the process is exiting, the core neither calls nor destroys any of these but Device.
#pragma once

#include <array>
#include <clprog/data_type.hpp>
#include <clprog/device.hpp>
#include <clprog/kernel_info.hpp>
#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace clprog::backend {

class Object {
public:
    Object() = default;
    Object(const Object&) = delete;
    Object& operator=(const Object&) = delete;
    virtual ~Object() = default;

    /// The driver's handle: for CUDA, a Queue's stream and a Buffer's device address.
    [[nodiscard]] virtual void* native() const { return nullptr; }
};

/// Device memory.
class Buffer : public Object {};

/// Page-locked host memory, aligned to at least 128 bytes.
class PinnedMemory : public Object {
public:
    [[nodiscard]] virtual std::byte* data() const = 0;
};

/// A point in a queue.
class Event : public Object {
public:
    [[nodiscard]] virtual bool reached() const = 0;
    virtual void wait() = 0;
};

/// An entry point with its own arguments, which persist between launches. A launch captures their current values.
class Kernel : public Object {
public:
    virtual void set_value(std::size_t index, const void* value, std::size_t bytes) = 0;
    virtual void set_buffer(std::size_t index, const Buffer* buffer) = 0;
    virtual void set_local_memory(std::size_t index, std::size_t bytes) = 0;
};

/// A compiled program. It outlives its kernels.
class Module : public Object {
public:
    [[nodiscard]] virtual std::string log() const = 0;
    /// Built-in types have the names that DataType::named knows ("uint", not "unsigned int"). Asked once.
    [[nodiscard]] virtual std::vector<KernelInfo> kernels() const = 0;
    [[nodiscard]] virtual std::unique_ptr<Kernel> create_kernel(const std::string& name) const = 0;
};

struct Launch {
    std::size_t dimensions = 1;
    std::array<std::size_t, 3> global = {1, 1, 1};  // work-items; 1 in unused dimensions
    std::array<std::size_t, 3> local = {};          // divides `global`; all zero leaves it to the back end
};

/// With `No`, the core keeps the host memory valid and untouched until a later wait on this queue.
/// With `Yes`, the host memory is free on return, and after a read all earlier work has completed.
enum class Wait : bool { No, Yes };

/// An open device: work runs in the order in which it was queued.
class Queue : public Object {
public:
    /// `options` are OpenCL's. Errors in the log are placed by the source's `#line` directives.
    [[nodiscard]] virtual std::unique_ptr<Module> build(const std::string& source, const std::string& options) = 0;

    /// What each of these `ParameterInfo::type_name`s, none of them built in, means at the end of the source.
    /// An enum is its underlying integer, and whatever is not a number or a vector is a Struct of its size.
    [[nodiscard]] virtual std::vector<DataType> resolve_types(const std::string& source, const std::string& options,
                                                              std::span<const std::string> type_names) = 0;

    [[nodiscard]] virtual std::unique_ptr<Buffer> allocate(std::size_t bytes) = 0;
    [[nodiscard]] virtual std::unique_ptr<PinnedMemory> allocate_pinned(std::size_t bytes) = 0;

    virtual void write(Buffer& to, const void* from, std::size_t bytes, Wait wait) = 0;
    virtual void read(const Buffer& from, std::size_t offset, void* to, std::size_t bytes, Wait wait) = 0;
    virtual void copy(const Buffer& from, Buffer& to, std::size_t bytes) = 0;
    virtual void zero(Buffer& buffer, std::size_t offset, std::size_t bytes) = 0;

    virtual void launch(Kernel& kernel, const Launch& launch) = 0;
    /// Launches after all queued work, waits, and returns the kernel's seconds by the device's clock.
    virtual double timed_launch(Kernel& kernel, const Launch& launch) = 0;

    /// An event after all queued work, which from now on proceeds without further calls.
    [[nodiscard]] virtual std::unique_ptr<Event> mark() = 0;
    virtual void finish() = 0;
};

/// Owns no driver resource, so that it is safe to destroy at any time.
class Device : public Object {
public:
    [[nodiscard]] virtual const DeviceProperties& properties() const = 0;
    [[nodiscard]] virtual std::unique_ptr<Queue> open() const = 0;
};

/// Each returns an empty list where its driver is absent. `choose_device` asks CUDA only if it has to.
std::vector<std::shared_ptr<const Device>> opencl_devices();
std::vector<std::shared_ptr<const Device>> cuda_devices();  // defined, and called, if CLPROG_WITH_CUDA is

}  // namespace clprog::backend
