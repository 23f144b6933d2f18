#include <algorithm>
#include <clprog/error.hpp>
#include <clprog/slices.hpp>

#include "core/stopwatch.hpp"

namespace clprog {
namespace {

// The time of a small slice is mostly overhead, and says little about a far larger one.
constexpr double max_growth = 4;

std::size_t slice_size(double wanted, std::size_t left, std::size_t smallest) {
    if (wanted >= static_cast<double>(left)) return left;
    return std::min(std::max(static_cast<std::size_t>(wanted) / smallest * smallest, smallest), left);
}

}  // namespace

std::size_t run_in_slices(const Context& context, std::size_t total,
                          const std::function<void(std::size_t first, std::size_t count)>& work,
                          const SliceOptions& options) {
    if (!(options.target_seconds > 0) || options.smallest_size == 0) {
        throw ArgumentError("run_in_slices needs a target_seconds and a smallest_size above zero");
    }
    if (!work) throw ArgumentError("run_in_slices was given no work function");

    std::size_t done = 0;
    auto wanted = static_cast<double>(options.first_size);
    while (done < total && !(options.cancelled && options.cancelled())) {
        const std::size_t count = slice_size(wanted, total - done, options.smallest_size);
        const detail::Stopwatch stopwatch;
        work(done, count);
        done += count;
        if (done < total || options.progress) context.finish();
        wanted = static_cast<double>(count) * std::min(options.target_seconds / stopwatch.seconds(), max_growth);
        if (options.progress) options.progress(done, total);
    }
    return done;
}

}  // namespace clprog
