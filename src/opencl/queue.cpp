#include <algorithm>
#include <atomic>
#include <bit>
#include <clprog/error.hpp>
#include <cstring>
#include <mutex>

#include "opencl/api.hpp"
#include "opencl/image.hpp"
#include "opencl/memory.hpp"
#include "opencl/type_probe.hpp"

namespace clprog::opencl {
namespace {

class Event final : public backend::Event {
public:
    explicit Event(const cl::CommandQueue& queue) {
        queue.enqueueMarkerWithWaitList(nullptr, &event_);
        queue.flush();
    }

    [[nodiscard]] const cl::Event& get() const { return event_; }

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
    Queue(cl::CommandQueue queue, bool is_adopted)
        : device_(queue.getInfo<CL_QUEUE_DEVICE>()),
          context_(queue.getInfo<CL_QUEUE_CONTEXT>()),
          queue_(std::move(queue)),
          shared_with_user_(is_adopted),
          is_pocl_cpu_((device_.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_CPU) != 0 &&
                       is_pocl(cl::Platform(device_.getInfo<CL_DEVICE_PLATFORM>()))),
          compute_units_(device_.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>()) {}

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
        // the host memory that a buffer is given, so `read`, `write` and `fill` can bypass the queue.
        const bool on_host = is_pocl_cpu_ && bytes <= std::size_t{1} << 20;
        return checked([&] { return std::make_unique<Buffer>(context_, bytes, on_host); });
    }

    std::unique_ptr<backend::PinnedMemory> allocate_pinned(std::size_t bytes) override {
        return checked([&] { return opencl::allocate_pinned(context_, queue_, side_queue(), bytes); });
    }

    std::unique_ptr<backend::Buffer> adopt(void* handle, std::size_t /*bytes*/) override {
        return checked([&] {
            cl::Buffer buffer(static_cast<cl_mem>(handle), true);
            if (buffer.getInfo<CL_MEM_TYPE>() != CL_MEM_OBJECT_BUFFER)
                throw ArgumentError("cannot adopt an image as an array");
            if (buffer.getInfo<CL_MEM_CONTEXT>()() != context_()) {
                throw ArgumentError("the buffer belongs to another OpenCL context; adopt a queue of that one first");
            }
            return std::make_unique<Buffer>(std::move(buffer));
        });
    }

    std::unique_ptr<backend::Image> allocate_image(const backend::ImageShape& shape) override {
        return opencl::allocate_image(context_, queue_, shape);
    }

    std::unique_ptr<backend::Object> create_sampler(const Sampler& sampler) override {
        return opencl::create_sampler(context_, sampler);
    }

    void write(backend::Buffer& to, std::size_t offset, const void* from, std::size_t bytes,
               backend::Wait wait) override {
        const Buffer& buffer = Buffer::of(to);
        if (buffer.host_data() != nullptr && idle()) {
            std::memcpy(buffer.host_data() + offset, from, bytes);
            return;
        }
        submit([&] { queue_.enqueueWriteBuffer(buffer.get(), wait == backend::Wait::Yes, offset, bytes, from); });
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

    void copy(const backend::Buffer& from, std::size_t from_offset, backend::Buffer& to, std::size_t to_offset,
              std::size_t bytes) override {
        submit([&] {
            queue_.enqueueCopyBuffer(Buffer::of(from).get(), Buffer::of(to).get(), from_offset, to_offset, bytes);
        });
    }

    void fill(backend::Buffer& buffer, std::size_t offset, std::size_t bytes,
              std::span<const std::byte> word) override {
        std::byte* const host_data = Buffer::of(buffer).host_data();
        if (host_data != nullptr && idle() && std::ranges::count(word, word[0]) == std::ssize(word)) {
            std::fill_n(host_data + offset, bytes, word[0]);
            return;
        }
        submit([&] {
            const cl_int status = clEnqueueFillBuffer(queue_(), Buffer::of(buffer).get()(), word.data(), word.size(),
                                                      offset, bytes, 0, nullptr, nullptr);
            if (status != CL_SUCCESS) throw cl::Error(status, "clEnqueueFillBuffer");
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

    void wait_for(const backend::Event& event) override {
        const std::vector<cl::Event> events = {static_cast<const Event&>(event).get()};
        submit([&] { queue_.enqueueBarrierWithWaitList(&events); });
    }

    std::unique_ptr<backend::Queue> open_sibling() override {
        return checked([&] { return std::make_unique<Queue>(cl::CommandQueue(context_, device_), false); });
    }

    void finish() override {
        const std::size_t submitted = submitted_;
        checked([&] { queue_.finish(); });
        finished_ = submitted;
    }

private:
    // Counts a command only after it is queued, so that `finish` never marks as done one that it has not waited for.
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
    // Powers of two make for few sizes. For a large grid with no useful one, 0 lets the driver choose.
    [[nodiscard]] std::size_t reusable_group_size(const backend::Launch& launch) const {
        const std::size_t items = launch.work_items();
        const std::size_t limit = std::min({std::size_t{256}, launch.max_group_size, items / compute_units_ + 1});
        const std::size_t size = std::min(std::size_t{1} << std::countr_zero(launch.global[0]), std::bit_floor(limit));
        return size >= 16 || items < 65536 ? size : 0;
    }

    // The C call, because the kernel is known here only by its handle, and wrapping that would retain and release it.
    void enqueue(const cl::CommandQueue& queue, const backend::Kernel& kernel, backend::Launch launch,
                 cl_event* event) const {
        if (launch.local[0] == 0 && is_pocl_cpu_) launch.local = {reusable_group_size(launch), 1, 1};
        const bool has_offset = launch.offset != decltype(launch.offset){};
        const cl_int status = clEnqueueNDRangeKernel(
            queue(), static_cast<cl_kernel>(kernel.native()), static_cast<cl_uint>(launch.dimensions),
            has_offset ? launch.offset.data() : nullptr, launch.global.data(),
            launch.local[0] == 0 ? nullptr : launch.local.data(), 0, nullptr, event);
        if (status != CL_SUCCESS) throw cl::Error(status, "clEnqueueNDRangeKernel");
    }

    cl::Device device_;
    cl::Context context_;
    cl::CommandQueue queue_;
    std::atomic<std::size_t> submitted_ = 0;
    std::atomic<std::size_t> finished_ = 0;
    mutable std::atomic<bool> shared_with_user_;
    std::mutex side_mutex_;
    cl::CommandQueue side_queue_;
    bool is_pocl_cpu_;
    std::size_t compute_units_;
};

}  // namespace

std::unique_ptr<backend::Queue> wrap_queue(cl::CommandQueue queue, bool is_adopted) {
    return std::make_unique<Queue>(std::move(queue), is_adopted);
}

}  // namespace clprog::opencl
