#include "cuda/runtime/queue.hpp"

#include "core/concat.hpp"
#include "cuda/runtime/module.hpp"
#include "cuda/translate/stream.hpp"

namespace clprog::cuda {

using detail::concat;

namespace {

using backend::Wait;

CUdeviceptr address_of(const backend::Buffer& buffer) { return reinterpret_cast<CUdeviceptr>(buffer.native()); }

class Buffer final : public backend::Buffer {
public:
    Buffer(Stream& stream, std::size_t bytes) : stream_(stream) {
        const Stream::Scope scope(stream_);
        check(driver().allocate(&address_, bytes), concat("allocate ", bytes, " bytes").c_str());
    }

    ~Buffer() override {
        const Stream::Scope scope(stream_);
        stream_.drain();
        driver().free(address_);
    }

    // NOLINTNEXTLINE(performance-no-int-to-ptr): the host never follows this pointer
    [[nodiscard]] void* native() const override { return reinterpret_cast<void*>(address_); }

private:
    Stream& stream_;
    CUdeviceptr address_ = 0;
};

class PinnedMemory final : public backend::PinnedMemory {
public:
    PinnedMemory(Stream& stream, std::size_t bytes) : stream_(stream) {
        const Stream::Scope scope(stream_);
        check(driver().allocate_pinned(&data_, bytes, CU_MEMHOSTALLOC_PORTABLE),
              concat("allocate ", bytes, " bytes of pinned memory").c_str());
    }

    ~PinnedMemory() override {
        const Stream::Scope scope(stream_);
        stream_.drain();
        driver().free_pinned(data_);
    }

    [[nodiscard]] std::byte* data() const override { return static_cast<std::byte*>(data_); }

private:
    Stream& stream_;
    void* data_ = nullptr;
};

class Event final : public backend::Event {
public:
    Event(Stream& stream, CUevent_flags flags) : stream_(stream) {
        const Stream::Scope scope(stream_);
        check(driver().create_event(&event_, flags), "create an event");
    }

    ~Event() override {
        const Stream::Scope scope(stream_);
        driver().destroy_event(event_);
    }

    void record() {
        const Stream::Scope scope(stream_);
        earlier_readbacks_ = stream_.readback_count();
        check(driver().record_event(event_, stream_.handle()), "record an event");
    }

    [[nodiscard]] bool reached() const override {
        const Stream::Scope scope(stream_);
        const CUresult result = driver().query_event(event_);
        if (result != CUDA_ERROR_NOT_READY) conclude(result);
        return result == CUDA_SUCCESS;
    }

    void wait() override {
        const Stream::Scope scope(stream_);
        conclude(driver().wait_for_event(event_));
    }

    [[nodiscard]] double seconds_since(const Event& start) const {
        const Stream::Scope scope(stream_);
        float milliseconds = 0;
        check(driver().elapsed_time(&milliseconds, start.event_, event_), "time a kernel");
        return 1e-3 * milliseconds;
    }

private:
    void conclude(CUresult result) const {
        stream_.retire(earlier_readbacks_, result == CUDA_SUCCESS);
        check(result, "finish the queued work");
    }

    Stream& stream_;
    CUevent event_ = nullptr;
    std::uint64_t earlier_readbacks_ = 0;
};

class Queue final : public backend::Queue {
public:
    Queue(CUdevice device, const Target& target) : stream_(device), target_(target) {}

    [[nodiscard]] void* native() const override { return stream_.handle(); }

    [[nodiscard]] std::unique_ptr<backend::Module> build(const std::string& source,
                                                         const std::string& options) override {
        return load_module(stream_, compile(source, options, target_));
    }

    [[nodiscard]] std::vector<DataType> resolve_types(const std::string& source, const std::string& options,
                                                      std::span<const std::string> type_names) override {
        return cuda::resolve_types(source, options, target_, type_names);
    }

    [[nodiscard]] std::unique_ptr<backend::Buffer> allocate(std::size_t bytes) override {
        return std::make_unique<Buffer>(stream_, bytes);
    }

    [[nodiscard]] std::unique_ptr<backend::PinnedMemory> allocate_pinned(std::size_t bytes) override {
        return std::make_unique<PinnedMemory>(stream_, bytes);
    }

    void write(backend::Buffer& to, const void* from, std::size_t bytes, Wait wait) override {
        const Stream::Scope scope(stream_);
        check(driver().copy_to_device(address_of(to), from, bytes, stream_.handle()), "write to the device");
        if (wait == Wait::Yes) stream_.finish();
    }

    void read(const backend::Buffer& from, std::size_t offset, void* to, std::size_t bytes, Wait wait) override {
        const Stream::Scope scope(stream_);
        stream_.read(address_of(from) + offset, to, bytes, wait == Wait::Yes);
        if (wait == Wait::Yes) stream_.finish();
    }

    void copy(const backend::Buffer& from, backend::Buffer& to, std::size_t bytes) override {
        const Stream::Scope scope(stream_);
        check(driver().copy_on_device(address_of(to), address_of(from), bytes, stream_.handle()), "copy on the device");
    }

    void zero(backend::Buffer& buffer, std::size_t offset, std::size_t bytes) override {
        const Stream::Scope scope(stream_);
        check(driver().fill(address_of(buffer) + offset, 0, bytes, stream_.handle()), "clear device memory");
    }

    void launch(backend::Kernel& kernel, const backend::Launch& launch) override {
        const Stream::Scope scope(stream_);
        enqueue(kernel, launch, stream_);
    }

    double timed_launch(backend::Kernel& kernel, const backend::Launch& grid) override {
        Event start(stream_, CU_EVENT_DEFAULT);
        Event end(stream_, CU_EVENT_DEFAULT);
        start.record();
        launch(kernel, grid);
        end.record();
        end.wait();
        return end.seconds_since(start);
    }

    [[nodiscard]] std::unique_ptr<backend::Event> mark() override {
        auto event = std::make_unique<Event>(stream_, CU_EVENT_DISABLE_TIMING);
        event->record();
        return event;
    }

    void finish() override {
        const Stream::Scope scope(stream_);
        stream_.finish();
    }

private:
    Stream stream_;
    Target target_;
};

}  // namespace

std::unique_ptr<backend::Queue> open_queue(CUdevice device, const Target& target) {
    return std::make_unique<Queue>(device, target);
}

}  // namespace clprog::cuda
