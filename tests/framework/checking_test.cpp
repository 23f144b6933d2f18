#include <cstdint>
#include <cstdlib>

#include "helpers.hpp"
#include "launch/launch_shape.hpp"

using namespace clprog;

namespace {

const char* const faulty_kernels = R"(
kernel void copy(global float* in, int shift, global float* out) { out[(int)get_global_id(0) + shift] = in[get_global_id(0)]; }
kernel void accumulate(global float* out) { out[get_global_id(0)] += 1; }
kernel void paint(uchar value, global uchar* out) { out[get_global_id(0)] = value; }
kernel void spoil(global int* in) { in[2] = 0; }
kernel void own_tile(global int* out) {
    local int tile[64];
    tile[get_local_id(0)] = 1;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[out[get_global_id(0)]];
}
kernel void own_counter(global int* out) {
    local int count;
    count = 1;
    atomic_inc(&count);
    out[0] = count;
})";

Program build_checked(const std::string& source) { return Program(source, {.device = new_context(), .checked = true}); }

}  // namespace

TEST_CASE("a checked call that is right gives the same results") {
    const Program program = build_checked(std::string(basic_kernels) + faulty_kernels);
    Ints out(4);
    program.declare("reverse")(Grid{4}.local(4), Ints{1, 2, 3, 4}, 4, out);
    CHECK(out == Ints{4, 3, 2, 1});

    DeviceArray<int> array(program.context(), counting<int>(6));
    declare_add(program)(Grid{2}, array.view(1, 3), 10, array.view(1, 3));
    CHECK(array.to_vector() == Ints{0, 11, 12, 3, 4, 5});
    CHECK(program.context().statistics().launches == 2);

    // No value is mistaken for the poison.
    const auto paint = program.declare("paint", ArgScalar<std::uint8_t>(), ArgArray<std::uint8_t, Access::Write>());
    for (const std::uint8_t value : {std::uint8_t{0x7F}, std::uint8_t{0xFF}}) {
        std::vector<std::uint8_t> bytes(2);
        paint(Grid{2}, value, bytes);
        CHECK(bytes[1] == value);
    }
}

TEST_CASE("a write out of bounds is found, and reaches nothing") {
    const Program program = build_checked(faulty_kernels);
    const Kernel copy = program.declare("copy");
    Floats in(8, 1);
    Floats out(4);
    CHECK_REFUSED(copy(Grid{8}, in, 0, out), ArgumentError, "\"out\"", "4 elements", "index 7");
    CHECK_REFUSED(copy(Grid{1}, in, -1, out), ArgumentError, "\"out\"", "before");
    CHECK_REFUSED(copy(Grid{9000}, in, 0, out), ArgumentError, "\"out\"", "index 8999");
    CHECK(out == Floats(4));

    DeviceArray<float> array(program.context(), 8);
    CHECK_REFUSED(copy(Grid{3}, in, 0, array.view(0, 2)), ArgumentError, "\"out\"", "index 2");
    CHECK(array.to_vector() == Floats(8));
    copy(Grid{4}, in, 0, out);
    CHECK(out == Floats(4, 1));
}

TEST_CASE("an output that the kernel skips or adds to is found, unless it was declared so") {
    const Program program = build_checked(faulty_kernels);
    Floats out(3);
    const Kernel copy = program.declare("copy", named("out", ArgArray<float, Access::Write>()));
    Floats in(3);
    CHECK_REFUSED(copy(Grid{2}, in, 0, out), ArgumentError, "\"out\"", "index 2 of 3", "zeroed");
    CHECK_REFUSED(program.declare("accumulate", ArgArray<float, Access::Write>())(Grid{3}, out), ArgumentError,
                  "index 0");

    program.declare("accumulate", ArgArray<float, Access::Write>(zeroed))(Grid{2}, out);
    CHECK(out == Floats{1, 1, 0});
    program.declare("accumulate", ArgArray<float, Access::Write>({5, 6, 7}))(Grid{1}, out);
    CHECK(out == Floats{6, 6, 7});
}

TEST_CASE("a write to an input is found, and so is an element that an overwritten output lacks") {
    const Program program = build_checked(faulty_kernels);
    Ints values(4, 1);
    CHECK_REFUSED(program.declare("spoil", ArgArray<int, Access::Read>())(Grid{1}, values), ArgumentError, "\"in\"",
                  "Access::Read", "index 2");
    CHECK_REFUSED(program.declare("spoil", ArgArray<int, Access::Write>(overwritten))(Grid{1}, values), ArgumentError,
                  "index 0 of 4");
}

TEST_CASE("a kernel's own local array with no work-group is found") {
    const Program program = build_checked(faulty_kernels);
    Ints values(4, 1);
    CHECK_REFUSED(program.declare("own_tile")(Grid{4}, values), ArgumentError, "\"own_tile\"", "local(");
    program.declare("own_counter")(Grid{1}, values);
    CHECK(values[0] == 2);
}

TEST_CASE("local arrays are told from counters, whatever size the driver reports") {
    const auto needs_work_group = [](std::size_t reported_bytes, const std::string& body) {
        const KernelInfo kernel{.name = "k", .parameters = {}, .local_memory = reported_bytes};
        const std::string source =
            "void k(void); kernel void other(void) { local int a[64]; }\nkernel void k(void) {\n";
        return !detail::work_group_requirement(kernel, source + body + "\n}", true).empty();
    };
    CHECK_FALSE(needs_work_group(32, "local int count;"));  // as Intel's driver rounds it
    CHECK(needs_work_group(36, ""));
    // Recent versions of PoCL report nothing.
    CHECK(needs_work_group(0, "local int tile[64];"));
    CHECK(needs_work_group(0, "if (1) {} __local float4 count, tile[TILE];"));
    CHECK(needs_work_group(0, "local int tile[8][8];"));
    CHECK_FALSE(needs_work_group(0, "local int count; int own[64]; local int counts[2];"));
    CHECK_FALSE(needs_work_group(0, "local int* pointers[64]; // local int tile[64];"));
    CHECK_FALSE(needs_work_group(0, "#if 0\nlocal int tile[64];\n#endif"));
}

TEST_CASE("a variable turns the checks on") {
    setenv("CLPROG_CHECK", "1", 1);
    const Program program = build(faulty_kernels);
    unsetenv("CLPROG_CHECK");
    Floats out(1);
    CHECK_REFUSED(program.declare("accumulate")(Grid{2}, out), ArgumentError, "index 1");
}
