#pragma once

#include <clprog/context.hpp>
#include <cstddef>
#include <functional>

namespace clprog {

struct SliceOptions {
    /// How long a slice should take. A display GPU's watchdog fires after about two seconds.
    double target_seconds = 0.1;
    /// The size of the first slice, before anything has been measured.
    std::size_t first_size = 1;
    /// No slice but the last is smaller, and all but the last are multiples of it.
    std::size_t smallest_size = 1;
    /// Called after each slice.
    std::function<void(std::size_t done, std::size_t total)> progress = {};
    /// Asked before each slice; true stops the work.
    std::function<bool()> cancelled = {};
};

/// Calls `work(first, count)` for consecutive ranges that cover [0, total). It waits for the context between slices,
/// and sizes each from the time that the one before took, growing at most fourfold. It waits after the last slice only
/// to report progress, so work that fits in one slice costs nothing extra.
///
/// Returns how many items were done: fewer than `total` only if cancelled.
CLPROG_API std::size_t run_in_slices(const Context& context, std::size_t total,
                                     const std::function<void(std::size_t first, std::size_t count)>& work,
                                     const SliceOptions& options = {});

}  // namespace clprog
