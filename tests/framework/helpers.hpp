#pragma once

#include <clprog/clprog.hpp>
#include <numeric>
#include <string>
#include <vector>

#include "support/catch.hpp"

using Floats = std::vector<float>;
using Ints = std::vector<int>;

/// A new context on the device that CLPROG_DEVICE chooses, so that its statistics start from zero.
inline clprog::Context new_context() { return clprog::Context(clprog::choose_device()); }

inline clprog::Program build(const std::string& source) { return clprog::Program(source, {.device = new_context()}); }

inline bool on_opencl() { return clprog::choose_device().properties().backend == "opencl"; }

/// Oclgrind is slow, is not thread-safe, and runs nothing until it is waited for.
inline bool on_simulator() { return clprog::choose_device().properties().platform == "Oclgrind"; }

template <class T>
std::vector<T> counting(std::size_t size, T first = 0) {
    std::vector<T> values(size);
    std::iota(values.begin(), values.end(), first);
    return values;
}

/// The message of the `Expected` that an action throws.
template <class Expected, class Action>
std::string refusal(Action action) {
    try {
        action();
    } catch (const Expected& error) {
        return error.what();
    }
    return "(nothing was thrown)";
}

template <class... Parts>
void check_mentions(const std::string& text, const Parts&... parts) {
    for (const std::string& part : {std::string(parts)...}) CHECK_THAT(text, ContainsSubstring(part));
}

/// Checks that the statement throws this type, with a message that has each of the remaining arguments in it.
#define CHECK_REFUSED(statement, Expected, ...)                             \
    do {                                                                    \
        INFO(#statement << " at line " << __LINE__);                        \
        check_mentions(refusal<Expected>([&] { statement; }), __VA_ARGS__); \
    } while (false)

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

inline auto declare_scale(const clprog::Program& program) {
    return program.declare("scale", clprog::ArgScalar<float>(), clprog::ArgArray<float>());
}

inline auto declare_add(const clprog::Program& program) {
    using namespace clprog;
    return program.declare("add", ArgArray<int, Access::Read>(), ArgScalar<int>(0), ArgArray<int, Access::Write>());
}
