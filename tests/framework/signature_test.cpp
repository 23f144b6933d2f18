// Signatures that kernels in the field have, and the host types that serve for them.
#include <array>
#include <clprog/native.hpp>
#include <cstdint>

#include "helpers.hpp"

using namespace clprog;

namespace {

template <class T>
using In = ArgArray<T, Access::Read>;

}  // namespace

TEST_CASE("a pointer to an incomplete struct takes any array, and the other types are still checked") {
    const Program program = build(R"(
        typedef struct Hidden Hidden;
        typedef float real;
        kernel void opaque(global const Hidden* hidden, real by, global real* out) { out[0] = by * ((global const int*)hidden)[1]; })");
    Floats out(1);
    program.declare("opaque")(Grid{1}, Ints{1, 2}, 3, out);
    CHECK(out[0] == 6);
    CHECK_REFUSED(program.declare("opaque", In<int>(), ArgScalar<int>(), ArgArray<float>()), DeclarationError,
                  "real is float");
    const Kernel declared = program.declare("opaque", In<int>(), ArgScalar<float>(), ArgArray<float>());
    CHECK_REFUSED(declared(Grid{1}, out, 3, out), ArgumentError, "array of int");
}

TEST_CASE("a pointer to an array takes its elements, in whole rows") {
    const Program program = build(R"(
        typedef int Square[2][2];
        kernel void rows(global int (*row)[3]) { row[1][2] = 7; }
        kernel void squares(global Square* square) { square[1][1][0] = 8; })");
    Ints values(6);
    program.declare("rows", ArgArray<int>())(Grid{1}, values);
    CHECK(values[5] == 7);
    std::vector<std::array<int, 3>> whole_rows(2);
    program.declare("rows")(Grid{1}, whole_rows);
    CHECK(whole_rows[1][2] == 7);

    CHECK_REFUSED(program.declare("squares")(Grid{1}, values), ArgumentError, "6 elements", "Square");
    CHECK_REFUSED(program.declare("rows", ArgArray<float>()), DeclarationError, "types differ");
    values.resize(8);
    program.declare("squares")(Grid{1}, values);
    CHECK(values[6] == 8);
}

TEST_CASE("numbers serve for vectors of them, and the OpenCL headers' types for the kernel's") {
    const Program program = build(R"(
        kernel void wide(float2 by, global float4* x) { x[1].w += by.y; }
        kernel void triples(float3 v, global float3* x) { x[0] = v; }
        kernel void halves(global const half* h, global float* x) { x[0] = vload_half(0, h); }
        kernel void flags(global bool* flag) { flag[1] = !flag[0]; })");
    Floats x(8);
    program.declare("wide", ArgScalar<Vector<float, 2>>(), ArgArray<float>())(Grid{1}, std::array{1.0F, 2.0F}, x);
    program.declare("wide", ArgScalar<cl_float2>(cl_float2{{0, 1}}), ArgArray<Vector<float, 4>>())(Grid{1}, keep, x);
    CHECK(x[7] == 3);
    Floats odd(7);
    Ints integers(8);
    CHECK_REFUSED(program.kernel("wide")(Grid{1}, keep, odd), ArgumentError, "7 elements", "float4");
    CHECK_REFUSED(program.kernel("wide")(Grid{1}, keep, integers), ArgumentError, "float4", "int");
    CHECK_REFUSED(program.kernel("wide")(Grid{1}, Floats(3), x), ArgumentError, "float2", "an array");

    std::vector<cl_float3> triples(1);
    program.declare("triples", ArgScalar<Vector<float, 3>>(), ArgArray<cl_float3>())(Grid{1}, cl_float3{{1, 2, 3}},
                                                                                     triples);
    CHECK(triples[0].s[2] == 3);
    CHECK_REFUSED(program.declare("triples")(Grid{1}, cl_float3{}, x), ArgumentError, "room of four");

    program.declare("halves", In<Half>(), ArgArray<float>())(Grid{1}, std::vector<cl_half>{0x3E00}, x);
    CHECK(x[0] == 1.5F);
    std::vector<std::uint8_t> bytes(2);
    program.declare("flags")(Grid{1}, bytes);
    CHECK(bytes[1] == 1);
}

TEST_CASE("raw bytes serve for a struct when they are asked to") {
    const Program program = build(R"(
        typedef struct { int count; float mass; } Body;
        kernel void weigh(Body one, global Body* all) { all[1].mass = one.count * one.mass; })");
    const Kernel weigh = program.declare("weigh");
    const std::vector<std::uint32_t> one = {3, 0x40000000};
    Floats all(4);
    weigh(Grid{1}, raw_bytes(one), raw_bytes(all));
    CHECK(all[3] == 6);

    Floats odd(3);
    CHECK_REFUSED(weigh(Grid{1}, one, raw_bytes(all)), ArgumentError, "\"one\"");
    CHECK_REFUSED(weigh(Grid{1}, keep, all), ArgumentError, "\"all\"");
    CHECK_REFUSED(weigh(Grid{1}, raw_bytes(odd), keep), ArgumentError, "8 bytes", "12");
    CHECK_REFUSED(weigh(Grid{1}, keep, raw_bytes(odd)), ArgumentError, "3 elements", "Body");
}

TEST_CASE("names are as they were written, and PoCL's spelling of them works too") {
    const Program program =
        build("kernel void advance(float step, int _cl_own, global float* length) { length[0] += step; }");
    CHECK(to_string(program.kernel_info("advance")) == "advance(float step, int _cl_own, __global float* length)");
    const Kernel advance = program.declare("advance");
    advance.upload("_cl_step", 2);
    Floats length(1);
    advance(Grid{1}, named("_cl_own", 0), named("length", length));
    CHECK(length[0] == 2);
}

TEST_CASE("a kernel that PoCL renames is found under both names") {
    if (!on_pocl()) SKIP_TEST("only PoCL renames kernels");
    Floats length(1);
    const Program renamed = build("kernel void normalize(global float* x) { x[0] = 1; }");
    CHECK(renamed.kernel_names() == std::vector<std::string>{"normalize"});
    renamed.declare("_cl_normalize");
    renamed.kernel("normalize")(Grid{1}, length);
    CHECK(length[0] == 1);
}
