#pragma once

#include <clprog/clprog.hpp>
#include <initializer_list>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include "support/catch.hpp"

using Floats = std::vector<float>;
using Ints = std::vector<int>;

/// A new context on the device that CLPROG_DEVICE chooses, so that its statistics start from zero.
clprog::Context new_context();

/// In a new context.
clprog::Program build(const std::string& source);

bool on_opencl();
bool on_pocl();
/// Oclgrind is slow, is not thread-safe, and runs nothing until it is waited for.
bool on_simulator();

template <class T>
std::vector<T> counting(std::size_t size, T first = 0) {
    std::vector<T> values(size);
    std::iota(values.begin(), values.end(), first);
    return values;
}

void check_mentions(const std::string& text, std::initializer_list<std::string_view> parts);

/// Checks that the statement throws this type, with a message that has each of the remaining arguments in it.
/// The assertions are in a function, since Catch2's macros are most of what a test costs to compile.
#define CHECK_REFUSED(statement, Expected, ...)                               \
    do {                                                                      \
        try {                                                                 \
            statement;                                                        \
            check_refusal(#statement, __LINE__, nullptr, {});                 \
        } catch (const Expected& error) {                                     \
            check_refusal(#statement, __LINE__, error.what(), {__VA_ARGS__}); \
        }                                                                     \
    } while (false)

/// `message` is null if nothing was thrown.
void check_refusal(const char* statement, int line, const char* message, std::initializer_list<std::string_view> parts);

inline const char* const basic_kernels = R"(
__kernel void scale(float factor, __global float* values) { values[get_global_id(0)] *= factor; }

__kernel void add(__global const int* in, int offset, __global int* out) {
    out[get_global_id(0)] = in[get_global_id(0)] + offset;
}

__kernel void reverse(__global const int* in, __local int* tile, __global int* out) {
    tile[get_local_id(0)] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)];
}
)";

using ScaleKernel = clprog::TypedKernel<clprog::ArgScalar<float>, clprog::ArgArray<float>>;
using AddKernel = clprog::TypedKernel<clprog::ArgArray<int, clprog::Access::Read>, clprog::ArgScalar<int>,
                                      clprog::ArgArray<int, clprog::Access::Write>>;

ScaleKernel declare_scale(const clprog::Program& program);
AddKernel declare_add(const clprog::Program& program);
