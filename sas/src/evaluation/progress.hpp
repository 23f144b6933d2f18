#pragma once

#include <chrono>
#include <clprog/sas/evaluator.hpp>

namespace clprog::sas::detail {

/// Tells the caller how far an evaluation has come, and once, early on, if it will take long.
class ProgressReporter {
public:
    explicit ProgressReporter(const EvaluatorOptions& options) : options_(options) {}

    /// `remedy` says what would shorten the work. Throws Interrupted.
    void report(double fraction, const std::function<std::string()>& remedy);

private:
    const EvaluatorOptions& options_;
    std::chrono::steady_clock::time_point last_time_{};
    double last_fraction_ = 0;
    double shown_ = 0;
    bool has_notified_ = false;
};

}  // namespace clprog::sas::detail
