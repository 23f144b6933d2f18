#include <span>

#include "helpers.hpp"

using namespace clprog;

namespace {

// Slow enough that work on another stream would overtake it.
const char* const slow_kernel = R"(
kernel void slow_copy(int steps, global const int* in, global int* out) {
    uint wander = 1;
    for (int i = 0; i < steps; ++i) wander = wander * 1664525 + (wander >> 7 | 1);
    out[get_global_id(0)] = in[get_global_id(0)] + (wander == 0 && steps == 1);
})";

int slow_steps() { return on_simulator() ? 10 : 3'000'000; }

}  // namespace

TEST_CASE("work on several streams takes effect in the order in which it was asked for") {
    const Program program = build(slow_kernel);
    const Kernel copy = program.declare("slow_copy");
    DeviceArray<int> a(program.context(), Ints{1, 2});
    DeviceArray<int> b(program.context(), 2);
    DeviceArray<int> c(program.context(), 2);

    SECTION("a stream starts behind what was queued before it") {
        copy(Grid{2}, slow_steps(), a, b);
        copy.on(Stream(program.context()))(Grid{2}, 0, b, c);
        CHECK(c.to_vector() == Ints{1, 2});
    }
    const Stream first(program.context());
    const Stream second(program.context());
    SECTION("a read follows a write") {
        copy.on(first)(Grid{2}, slow_steps(), a, b);
        copy.on(second)(Grid{2}, 0, b, c);
        CHECK(c.to_vector() == Ints{1, 2});
    }
    SECTION("a write follows a read") {
        copy.on(first)(Grid{2}, slow_steps(), a, b);
        second.upload(a, Ints{7, 8}).wait();
        CHECK(b.to_vector() == Ints{1, 2});
        CHECK(a.to_vector() == Ints{7, 8});
    }
    SECTION("a write follows a write, and growth follows both") {
        copy.on(first)(Grid{2}, slow_steps(), a, b);
        copy.on(second)(Grid{1}, 0, c, b.view(0, 1));
        b.resize(3);
        CHECK(b.to_vector() == Ints{0, 2, 0});
    }
    SECTION("a kernel's own buffers are ordered too") {
        Ints early(2);
        Ints late(2);
        PendingCall pending = copy.on(first).async(Grid{2}, slow_steps(), Ints{3, 4}, early);
        copy.on(second)(Grid{2}, 0, Ints{5, 6}, late);
        pending.wait();
        CHECK(early == Ints{3, 4});
        CHECK(late == Ints{5, 6});
    }
    SECTION("the context waits for all of its streams") {
        Ints out(2);
        const PendingCall pending = copy.on(first).async(Grid{2}, slow_steps(), a, out);
        program.context().finish();
        CHECK(pending.ready());
    }
}

TEST_CASE("many parts of one array are streamed") {
    const Program program = build(basic_kernels);
    const auto scale = declare_scale(program);
    const std::size_t part = 33;
    const std::size_t parts = 70;
    PinnedArray<float> host(program.context(), part * parts);
    std::iota(host.begin(), host.end(), 0);
    DeviceArray<float> device(program.context(), host.size());
    const std::vector streams = {Stream(program.context()), Stream(program.context()), Stream(program.context())};

    std::vector<PendingCall> pending;
    for (std::size_t i = 0; i < parts; ++i) {
        const auto there = device.view(i * part, part);
        const auto here = std::span(host).subspan(i * part, part);
        pending.push_back(streams[0].upload(there, here));
        scale.on(streams[1])(Grid{part}, -1, there);
        pending.push_back(streams[2].download(there, here));
    }
    pending.clear();
    std::size_t wrong = 0;
    for (std::size_t i = 0; i < host.size(); ++i) wrong += host[i] != -static_cast<float>(i) ? 1 : 0;
    CHECK(wrong == 0);
}

TEST_CASE("a transfer or a kernel that does not suit the stream is refused") {
    const Program program = build(basic_kernels);
    const Stream stream(program.context());
    DeviceArray<int> array(program.context(), 2);
    Ints host(3);
    CHECK_REFUSED((void)stream.upload(array, host), ArgumentError, "2 elements", "has 3");
    CHECK_REFUSED((void)stream.upload(array, Floats(2)), ArgumentError, "int", "float");
    CHECK_REFUSED((void)stream.upload(host, array), ArgumentError, "DeviceArray", "and then a host array");
    CHECK_REFUSED((void)stream.download(array, Ints(2)), ArgumentError, "temporary");
    CHECK_REFUSED((void)Stream(new_context()).upload(array, Ints(2)), ArgumentError, "another context");
    CHECK_REFUSED((void)program.declare("add").on(Stream(new_context())), ArgumentError, "another context");
}
