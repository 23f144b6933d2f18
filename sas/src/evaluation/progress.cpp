#include "evaluation/progress.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <clprog/sas/error.hpp>

namespace clprog::sas::detail {
namespace {

constexpr double long_seconds = 5;
constexpr double shortest_measurement = 0.2;

std::string in_words(double seconds) {
    if (seconds < 100) return fmt::format("{:.0f} s", seconds);
    return seconds < 6000 ? fmt::format("{:.0f} minutes", seconds / 60) : fmt::format("{:.0f} hours", seconds / 3600);
}

}  // namespace

// The pace is measured from the first report of a round, since the time before that may be the driver's compiling.
void ProgressReporter::report(double fraction, const std::function<std::string()>& remedy) {
    const auto now = std::chrono::steady_clock::now();
    const double elapsed = std::chrono::duration<double>(now - last_time_).count();
    if (last_fraction_ == 0 || fraction <= last_fraction_) {
        last_time_ = now;
        last_fraction_ = fraction;
    } else if (elapsed > shortest_measurement && !has_notified_ && options_.notify) {
        const double left = elapsed * (1 - fraction) / (fraction - last_fraction_);
        has_notified_ = left > long_seconds;
        if (has_notified_)
            options_.notify(fmt::format("evaluating this will take about {}; {}", in_words(left), remedy()));
    }
    shown_ = std::max(shown_, fraction);
    if (options_.progress && !options_.progress(shown_)) throw Interrupted("the evaluation was interrupted");
}

}  // namespace clprog::sas::detail
