#pragma once

#if __cplusplus < 202002L
#error "clprog needs C++20: compile with -std=c++20, or link the CMake target clprog::clprog"
#endif

/// Marks what a shared library exports.
#define CLPROG_API __attribute__((visibility("default")))
