// Device arrays, pinned arrays, and calls that do not wait.
#include <algorithm>
#include <clprog/native.hpp>
#include <cstdint>
#include <optional>

#include "helpers.hpp"

using namespace clprog;

namespace {

/// Holds back everything queued after it, so that a call which waits for the device never returns.
class Gate {
public:
    explicit Gate(const Context& context) : event_(clCreateUserEvent(native::context(context), nullptr)) {
        clEnqueueBarrierWithWaitList(native::queue(context), 1, &event_, nullptr);
    }
    Gate(const Gate&) = delete;
    Gate& operator=(const Gate&) = delete;
    ~Gate() {
        clSetUserEventStatus(event_, CL_COMPLETE);
        clReleaseEvent(event_);
    }

private:
    cl_event event_;
};

}  // namespace

TEST_CASE("a DeviceArray starts as zeros, and resizing keeps its leading elements") {
    const Context context = new_context();
    CHECK(DeviceArray<std::uint8_t>(context, 3).to_vector() == std::vector<std::uint8_t>(3));

    DeviceArray<int> array(context, Ints{1, 2, 3, 4});
    const std::size_t allocations = context.statistics().allocations;
    array.resize(2);
    array.resize(3);
    CHECK(array.to_vector() == Ints{1, 2, 0});
    CHECK(array.capacity() == 4);
    CHECK(context.statistics().allocations == allocations);
    array.resize(6);
    CHECK(array.to_vector() == Ints{1, 2, 0, 0, 0, 0});
    array.upload(Ints{});
    CHECK(array.empty());
}

TEST_CASE("any part of a DeviceArray can be downloaded") {
    const DeviceArray<int> array(new_context(), counting<int>(5));
    Ints part(2);
    array.download(part);
    CHECK(part == Ints{0, 1});
    array.download(part, 3);
    CHECK(part == Ints{3, 4});
    CHECK_REFUSED(array.download(part, 4), ArgumentError, "2 elements", "index 4", "of 5");
    CHECK_REFUSED(array.download(part, SIZE_MAX), ArgumentError, "of 5");
}

TEST_CASE("kernels chain through device arrays without a transfer") {
    const Program program = build(basic_kernels);
    const auto add = declare_add(program);
    DeviceArray<int> a(program.context(), Ints{1, 2});
    DeviceArray<int> b(program.context(), 2);
    add(Grid{2}, a, 10, b);
    add(Grid{2}, b, 100, a);
    CHECK(program.context().statistics().uploads == 1);
    CHECK(program.context().statistics().downloads == 0);
    CHECK(a.to_vector() == Ints{111, 112});
}

TEST_CASE("keep follows a DeviceArray through growth, and outlives it") {
    const Program program = build(basic_kernels);
    const auto add = declare_add(program);
    Ints out(3);
    {
        DeviceArray<int> in(program.context(), Ints{1});
        add(Grid{1}, in, 0, out);
        in.upload(Ints{4, 5, 6});
    }
    add(Grid{3}, keep, 1, out);
    CHECK(out == Ints{5, 6, 7});
}

TEST_CASE("a DeviceArray that a call cannot use is refused") {
    const Program program = build(basic_kernels);
    const Kernel scale = program.declare("scale");
    DeviceArray<float> foreign(new_context(), 1);
    DeviceArray<int> integers(program.context(), 1);
    const DeviceArray<float> constant(program.context(), 1);
    CHECK_REFUSED(scale(Grid{1}, 1, foreign), ArgumentError, "\"values\"", "another context");
    CHECK_REFUSED(scale(Grid{1}, 1, integers), ArgumentError, "float", "int");
    CHECK_REFUSED(scale(Grid{1}, 1, constant), ArgumentError, "const");

    const DeviceArray<float> moved = std::move(foreign);
    CHECK_REFUSED(scale(Grid{1}, 1, foreign), ArgumentError, "moved from");  // NOLINT(bugprone-use-after-move)
}

TEST_CASE("an allocation beyond the device gives both numbers, and loses nothing") {
    const Context context = new_context();
    const std::size_t limit = context.device().properties().max_allocation;
    DeviceArray<std::uint8_t> bytes(context, std::vector<std::uint8_t>{7});
    CHECK_REFUSED(bytes.resize(limit + 1), DeviceError, std::to_string(limit + 1), std::to_string(limit));
    CHECK(bytes.to_vector() == std::vector<std::uint8_t>{7});
    CHECK_REFUSED(DeviceArray<double>(context, SIZE_MAX / 4), DeviceError, std::to_string(limit));
    CHECK_REFUSED(PinnedArray<double>(context, SIZE_MAX / 4), DeviceError, std::to_string(limit));
}

TEST_CASE("a PinnedArray is a host array") {
    const Program program = build(basic_kernels);
    const std::size_t size = GENERATE(0, 8, 100'000);
    PinnedArray<float> values(program.context(), size);
    CHECK(Floats(values.begin(), values.end()) == Floats(size));
    std::fill(values.begin(), values.end(), 3.0F);
    const std::size_t scaled = std::min<std::size_t>(size, 8);
    declare_scale(program)(Grid{scaled}, 2.0F, values);
    Floats expected(size, 3);
    std::fill_n(expected.begin(), scaled, 6.0F);
    CHECK(Floats(values.begin(), values.end()) == expected);
}

TEST_CASE("a host array may change as soon as its upload returns") {
    const Context context = new_context();
    // Enough of each size to go round the staging memory several times.
    const std::size_t size = GENERATE(1000, 65'536, 65'537);
    Ints values(size);
    std::vector<DeviceArray<int>> arrays;
    const int count = size == 1000 ? 400 : 70;
    for (int i = 0; i < count; ++i) {
        values.front() = values.back() = i;
        arrays.emplace_back(context, values);
    }
    int wrong = 0;
    for (int i = 0; i < count; ++i) {
        arrays[i].download(values);
        wrong += values.front() != i || values.back() != i;
    }
    CHECK(wrong == 0);
}

TEST_CASE("a call with nothing to read back does not wait for the device") {
    if (!on_opencl() || on_simulator()) SKIP_TEST("it needs OpenCL's user events");
    const Program program = build(basic_kernels);
    const auto add = declare_add(program);
    DeviceArray<int> in(program.context(), 2);
    DeviceArray<int> middle(program.context(), 2);
    Ints out(2);
    // Some drivers wait when they first load a kernel or pin memory.
    add(Grid{2}, in, 0, out);
    add.upload("in", out);

    std::optional<Gate> gate(program.context());
    in.upload(Ints{1, 2});
    add(Grid{2}, Ints{0, 0}, 0, middle);
    add(Grid{2}, in, 10, middle);
    PendingCall call = add.async(Grid{2}, middle, 100, out);
    CHECK_FALSE(call.ready());
    gate.reset();
    call.wait();
    CHECK(call.ready());
    CHECK(out == Ints{111, 112});
}

TEST_CASE("asynchronous calls overlap, and dropping one completes it") {
    const auto add = declare_add(build(basic_kernels));
    const std::size_t size = GENERATE(4, 100'000);
    std::vector<Ints> results(3, Ints(size));
    {
        PendingCall first = add.async(Grid{4}, Ints(size, 1), 10, results[0]);
        const PendingCall second = add.async(Grid{4}, Ints(size, 2), 20, results[1]);
        first = add.async(Grid{4}, keep, 30, results[2]);
        CHECK(results[0][3] == 11);
    }
    CHECK(results[1][3] == 22);
    CHECK(results[2][3] == 32);
}

TEST_CASE("a pending call outlives its kernel, program and context") {
    Floats values = {1, 2};
    PendingCall call = declare_scale(build(basic_kernels)).async(Grid{2}, 3.0F, values);
    call.wait();
    call.wait();
    CHECK(values == Floats{3, 6});
}

TEST_CASE("dropped kernels and arrays free their memory") {
    const Context context = new_context();
    for (int i = 0; i < (on_simulator() ? 20 : 10'000); ++i) {
        const Program program(basic_kernels, {.device = context});
        DeviceArray<int> out(context, 4);
        declare_add(program)(Grid{4}, Ints(4), i, out);
    }
    const Statistics statistics = context.statistics();
    CHECK(statistics.builds == 1);
    CHECK(statistics.live_allocations == 0);
    CHECK(statistics.live_bytes == 0);
}

TEST_CASE("native handles are the ones in use") {
    const Program program = build(basic_kernels);
    DeviceArray<float> array(program.context(), Floats{1});
    if (!on_opencl()) {
        CHECK(native::cuda_pointer(array) != nullptr);
        CHECK_REFUSED((void)native::buffer(array), DeviceError, "cuda");
        return;
    }
    CHECK_REFUSED((void)native::cuda_stream(program.context()), DeviceError, "opencl");
    cl_device_id device = nullptr;
    clGetProgramInfo(native::program(program), CL_PROGRAM_DEVICES, sizeof(cl_device_id), static_cast<void*>(&device),
                     nullptr);
    CHECK(device == native::device(program.device()));

    // A value set behind clprog's back survives, which shows that an unchanged argument is not set again.
    const auto scale = declare_scale(program);
    scale(Grid{1}, 2.0F, array);
    float value = 5;
    clSetKernelArg(native::kernel(scale), 0, sizeof value, &value);
    scale(Grid{1}, 2.0F, array);
    clEnqueueReadBuffer(native::queue(program.context()), native::buffer(array), CL_TRUE, 0, sizeof value, &value, 0,
                        nullptr, nullptr);
    CHECK(value == 10);

    const Kernel pairs = build("__kernel void f(float2 by, __global float2* v) { v[0] += by; }").declare("f");
    std::vector<cl_float2> vectors = {{{1, 2}}};
    pairs(Grid{1}, cl_float2{{10, 20}}, vectors);
    CHECK(vectors[0].s[1] == 22);
}
