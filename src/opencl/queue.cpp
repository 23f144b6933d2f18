#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <mutex>
#include <new>

#include "opencl/api.hpp"
#include "opencl/type_probe.hpp"

namespace clprog::opencl {
namespace {

class Buffer final : public backend::Buffer {
public:
    Buffer(const cl::Context& context, std::size_t bytes, bool on_host) {
        if (!on_host) {
            buffer_ = cl::Buffer(context, CL_MEM_READ_WRITE, bytes);
            return;
        }
        std::unique_ptr<void, void (*)(void*)> storage(::operator new(bytes, alignment), free_storage);
        buffer_ = cl::Buffer(context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, storage.get());
        // Queued work may outlive this object.
        buffer_.setDestructorCallback([](cl_mem, void* data) { free_storage(data); }, storage.get());
        host_data_ = static_cast<std::byte*>(storage.release());
    }

    static const Buffer& of(const backend::Buffer& buffer) { return static_cast<const Buffer&>(buffer); }

    [[nodiscard]] void* native() const override { return buffer_(); }
    [[nodiscard]] const cl::Buffer& get() const { return buffer_; }
    /// The very memory that kernels use, if it is the host's; else null.
    [[nodiscard]] std::byte* host_data() const { return host_data_; }

private:
    static constexpr std::align_val_t alignment{256};
    static void free_storage(void* storage) { ::operator delete(storage, alignment); }

    cl::Buffer buffer_;
    std::byte* host_data_ = nullptr;
};

// OpenCL has no call for pinned memory; drivers pin a buffer that they allocate on the host, and it stays mapped.
class PinnedMemory final : public backend::PinnedMemory {
public:
    PinnedMemory(const cl::Context& context, cl::CommandQueue queue, const cl::CommandQueue& idle_queue,
                 std::size_t bytes)
        : queue_(std::move(queue)),
          buffer_(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes),
          data_(idle_queue.enqueueMapBuffer(buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes)) {}

    // Queued, so that it follows any transfer that still uses the memory.
    ~PinnedMemory() override {
        clEnqueueUnmapMemObject(queue_(), buffer_(), data_, 0, nullptr, nullptr);
        clFlush(queue_());
    }

    [[nodiscard]] std::byte* data() const override { return static_cast<std::byte*>(data_); }

private:
    cl::CommandQueue queue_;
    cl::Buffer buffer_;
    void* data_;
};

class Event final : public backend::Event {
public:
    explicit Event(const cl::CommandQueue& queue) {
        queue.enqueueMarkerWithWaitList(nullptr, &event_);
        queue.flush();
    }

    // A negative status is a failure, which `wait` reports.
    [[nodiscard]] bool reached() const override {
        return checked([&] { return event_.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE; });
    }

    void wait() override {
        checked([&] { event_.wait(); });
    }

private:
    cl::Event event_;
};

class Queue final : public backend::Queue {
public:
    Queue(const cl::Device& device, const DeviceProperties& properties)
        : device_(device),
          context_(device),
          queue_(context_, device),
          is_pocl_cpu_(properties.is_cpu && properties.platform == "Portable Computing Language"),
          compute_units_(properties.compute_units),
          max_group_size_(properties.max_work_group_size) {}

    ~Queue() override { clFinish(queue_()); }

    [[nodiscard]] void* native() const override {
        shared_with_user_ = true;
        return queue_();
    }

    std::unique_ptr<backend::Module> build(const std::string& source, const std::string& options) override {
        return build_module(context_, device_, source, options);
    }

    std::vector<DataType> resolve_types(const std::string& source, const std::string& options,
                                        std::span<const std::string> type_names) override {
        return probe_types(*this, source, options, type_names);
    }

    std::unique_ptr<backend::Buffer> allocate(std::size_t bytes) override {
        // On PoCL each command wakes a thread, which costs more than copying a small array. Its CPU device works in
        // the host memory that a buffer is given, so `read` and `write` can do such copies themselves.
        const bool on_host = is_pocl_cpu_ && bytes <= std::size_t{1} << 20;
        return checked([&] { return std::make_unique<Buffer>(context_, bytes, on_host); });
    }

    std::unique_ptr<backend::PinnedMemory> allocate_pinned(std::size_t bytes) override {
        return checked([&] { return std::make_unique<PinnedMemory>(context_, queue_, side_queue(), bytes); });
    }

    void write(backend::Buffer& to, const void* from, std::size_t bytes, backend::Wait wait) override {
        const Buffer& buffer = Buffer::of(to);
        if (buffer.host_data() != nullptr && idle()) {
            std::memcpy(buffer.host_data(), from, bytes);
            return;
        }
        submit([&] { queue_.enqueueWriteBuffer(buffer.get(), wait == backend::Wait::Yes, 0, bytes, from); });
    }

    void read(const backend::Buffer& from, std::size_t offset, void* to, std::size_t bytes,
              backend::Wait wait) override {
        const Buffer& buffer = Buffer::of(from);
        if (buffer.host_data() != nullptr && wait == backend::Wait::Yes) {
            finish();
            std::memcpy(to, buffer.host_data() + offset, bytes);
            return;
        }
        submit([&] { queue_.enqueueReadBuffer(buffer.get(), wait == backend::Wait::Yes, offset, bytes, to); });
    }

    void copy(const backend::Buffer& from, backend::Buffer& to, std::size_t bytes) override {
        submit([&] { queue_.enqueueCopyBuffer(Buffer::of(from).get(), Buffer::of(to).get(), 0, 0, bytes); });
    }

    void zero(backend::Buffer& buffer, std::size_t offset, std::size_t bytes) override {
        submit([&] {
            if ((offset | bytes) % sizeof(cl_uint) == 0) {
                queue_.enqueueFillBuffer(Buffer::of(buffer).get(), cl_uint{0}, offset, bytes);
            } else {
                queue_.enqueueFillBuffer(Buffer::of(buffer).get(), cl_uchar{0}, offset, bytes);
            }
        });
    }

    void launch(backend::Kernel& kernel, const backend::Launch& launch) override {
        submit([&] { enqueue(queue_, kernel, launch, nullptr); });
    }

    double timed_launch(backend::Kernel& kernel, const backend::Launch& launch) override {
        return checked([&] {
            queue_.finish();
            cl::Event event;
            enqueue(side_queue(), kernel, launch, &event());
            event.wait();
            return 1e-9 * static_cast<double>(event.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                              event.getProfilingInfo<CL_PROFILING_COMMAND_START>());
        });
    }

    std::unique_ptr<backend::Event> mark() override {
        return checked([&] { return std::make_unique<Event>(queue_); });
    }

    void finish() override {
        const std::size_t submitted = submitted_;
        checked([&] { queue_.finish(); });
        finished_ = submitted;
    }

private:
    // Counted once it is in the queue, so that `finish` never claims a command that it has not waited for.
    template <class Command>
    void submit(Command command) {
        checked(command);
        ++submitted_;
    }

    // A user who has the handle may have queued work that we know nothing of.
    [[nodiscard]] bool idle() const { return !shared_with_user_ && finished_ == submitted_; }

    // Profiling would slow every launch on the main queue, and mapping there would wait for all its work.
    const cl::CommandQueue& side_queue() {
        const std::lock_guard lock(side_mutex_);
        if (side_queue_() == nullptr) side_queue_ = cl::CommandQueue(context_, device_, CL_QUEUE_PROFILING_ENABLE);
        return side_queue_;
    }

    // Left to choose, PoCL finds a new work-group size for nearly every grid, and spends 50 ms compiling each.
    // Powers of two make for few sizes. Zero leaves a large grid that has no useful one to the driver after all.
    [[nodiscard]] std::size_t reusable_group_size(const backend::Launch& launch) const {
        const std::size_t items = launch.global[0] * launch.global[1] * launch.global[2];
        const std::size_t limit = std::min({std::size_t{256}, max_group_size_, items / compute_units_ + 1});
        const std::size_t size = std::min(std::size_t{1} << std::countr_zero(launch.global[0]), std::bit_floor(limit));
        return size >= 16 || items < 65536 ? size : 0;
    }

    // The C call, because the kernel is known here only by its handle, and wrapping that would retain and release it.
    void enqueue(const cl::CommandQueue& queue, const backend::Kernel& kernel, backend::Launch launch,
                 cl_event* event) const {
        if (launch.local[0] == 0 && is_pocl_cpu_) launch.local = {reusable_group_size(launch), 1, 1};
        const cl_int status = clEnqueueNDRangeKernel(
            queue(), static_cast<cl_kernel>(kernel.native()), static_cast<cl_uint>(launch.dimensions), nullptr,
            launch.global.data(), launch.local[0] == 0 ? nullptr : launch.local.data(), 0, nullptr, event);
        if (status != CL_SUCCESS) throw cl::Error(status, "clEnqueueNDRangeKernel");
    }

    cl::Device device_;
    cl::Context context_;
    cl::CommandQueue queue_;
    std::atomic<std::size_t> submitted_ = 0;
    std::atomic<std::size_t> finished_ = 0;
    mutable std::atomic<bool> shared_with_user_ = false;
    std::mutex side_mutex_;
    cl::CommandQueue side_queue_;
    bool is_pocl_cpu_;
    std::size_t compute_units_;
    std::size_t max_group_size_;
};

}  // namespace

std::unique_ptr<backend::Queue> open_queue(const cl::Device& device, const DeviceProperties& properties) {
    return std::make_unique<Queue>(device, properties);
}

}  // namespace clprog::opencl
