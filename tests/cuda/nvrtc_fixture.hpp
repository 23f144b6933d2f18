#pragma once

#include <cstdlib>

#include "cuda/runtime/compiler.hpp"
#include "support/catch.hpp"
#include "support/scratch_folder.hpp"

#define REQUIRE_NVRTC() \
    if (!clprog::cuda::can_compile_for(target)) SKIP_TEST("NVRTC is not installed")

inline constexpr int newer_than_any_nvrtc = 990;

/// Compiles for an H100 with whichever NVRTC there is, and with a cache that starts empty.
struct NvrtcFixture {
    NvrtcFixture() { setenv("CLPROG_CACHE_DIR", cache.path().c_str(), 1); }

    [[nodiscard]] clprog::cuda::Binary compile(const std::string& source, const std::string& options = {}) const {
        return clprog::cuda::compile(source, options, target);
    }

    ScratchFolder cache;
    clprog::cuda::Target target{.architecture = 90, .driver_major = 20};
};
