#include "cuda/runtime/queue.hpp"

#include <clprog/error.hpp>
#include <cstring>

#include "core/concat.hpp"
#include "cuda/runtime/module.hpp"
#include "cuda/runtime/stream.hpp"

namespace clprog::cuda {

using detail::concat;

namespace {

using backend::Wait;

CUdeviceptr address_of(const backend::Buffer& buffer) { return reinterpret_cast<CUdeviceptr>(buffer.native()); }

// Memory from cuMemMap, such as PyTorch's expandable segments, is reported as several adjoining ranges.
bool is_allocated(CUdeviceptr address, std::size_t bytes) {
    for (CUdeviceptr next = address;;) {
        CUdeviceptr start = 0;
        std::size_t size = 0;
        if (driver().allocation_range(&start, &size, next) != CUDA_SUCCESS) return false;
        next = start + size;
        if (next - address >= bytes) return true;
    }
}

/// Device memory that someone else frees.
class BorrowedBuffer : public backend::Buffer {
public:
    explicit BorrowedBuffer(CUdeviceptr address) : address_(address) {}

    // NOLINTNEXTLINE(performance-no-int-to-ptr): the host never follows this pointer
    [[nodiscard]] void* native() const override { return reinterpret_cast<void*>(address_); }

    [[nodiscard]] std::unique_ptr<backend::Buffer> sub_buffer(std::size_t offset,
                                                              std::size_t /*bytes*/) const override {
        return std::make_unique<BorrowedBuffer>(address_ + offset);
    }

private:
    CUdeviceptr address_;
};

class Buffer final : public BorrowedBuffer {
public:
    Buffer(Stream& stream, std::size_t bytes) : BorrowedBuffer(allocate(stream, bytes)), stream_(stream) {}

    ~Buffer() override {
        const Stream::Scope scope(stream_);
        stream_.drain_context();
        driver().free(address_of(*this));
    }

private:
    static CUdeviceptr allocate(const Stream& stream, std::size_t bytes) {
        const Stream::Scope scope(stream);
        CUdeviceptr address = 0;
        check(driver().allocate(&address, bytes), concat("allocate ", bytes, " bytes").c_str());
        return address;
    }

    Stream& stream_;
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
        stream_.drain_context();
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

    [[nodiscard]] void* native() const override { return event_; }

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
    Queue(CUdevice device, const Target& target, std::optional<CUstream> adopted)
        : stream_(device, adopted), target_(target) {}

    [[nodiscard]] void* native() const override { return stream_.handle(); }

    [[nodiscard]] std::unique_ptr<backend::Module> build(const std::string& source,
                                                         const std::string& options) override {
        return load_module(stream_, source, options, target_);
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

    [[nodiscard]] std::unique_ptr<backend::Buffer> adopt(void* handle, std::size_t bytes) override {
        const Stream::Scope scope(stream_);
        const auto address = reinterpret_cast<CUdeviceptr>(handle);
        if (!is_allocated(address, bytes)) {
            throw ArgumentError(
                concat("cannot adopt ", bytes, " bytes that do not all lie in allocations of device memory"));
        }
        return std::make_unique<BorrowedBuffer>(address);
    }

    void write(backend::Buffer& to, std::size_t offset, const void* from, std::size_t bytes, Wait wait) override {
        const Stream::Scope scope(stream_);
        check(driver().copy_to_device(address_of(to) + offset, from, bytes, stream_.handle()), "write to the device");
        if (wait == Wait::Yes) stream_.finish();
    }

    void read(const backend::Buffer& from, std::size_t offset, void* to, std::size_t bytes, Wait wait) override {
        const Stream::Scope scope(stream_);
        stream_.read(address_of(from) + offset, to, bytes, wait == Wait::Yes);
        if (wait == Wait::Yes) stream_.finish();
    }

    void copy(const backend::Buffer& from, std::size_t from_offset, backend::Buffer& to, std::size_t to_offset,
              std::size_t bytes) override {
        const Stream::Scope scope(stream_);
        check(driver().copy_on_device(address_of(to) + to_offset, address_of(from) + from_offset, bytes,
                                      stream_.handle()),
              "copy on the device");
    }

    void fill(backend::Buffer& buffer, std::size_t offset, std::size_t bytes,
              std::span<const std::byte> word) override {
        const Stream::Scope scope(stream_);
        const auto fill_with = [&](auto function, auto value) {
            std::memcpy(&value, word.data(), sizeof value);
            check(function(address_of(buffer) + offset, value, bytes / sizeof value, stream_.handle()),
                  "fill device memory");
        };
        if (word.size() == 1) fill_with(driver().fill_8_bits, std::uint8_t{});
        if (word.size() == 2) fill_with(driver().fill_16_bits, std::uint16_t{});
        if (word.size() == 4) fill_with(driver().fill_32_bits, std::uint32_t{});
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

    void wait_for(const backend::Event& event) override {
        const Stream::Scope scope(stream_);
        check(driver().hold_stream(stream_.handle(), static_cast<CUevent>(event.native()), 0), "order two streams");
    }

    [[nodiscard]] std::unique_ptr<backend::Queue> open_sibling() override {
        return open_queue(stream_.device(), target_);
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

std::unique_ptr<backend::Queue> open_queue(CUdevice device, const Target& target, std::optional<CUstream> adopted) {
    return std::make_unique<Queue>(device, target, adopted);
}

}  // namespace clprog::cuda
