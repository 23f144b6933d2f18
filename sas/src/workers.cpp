#include "workers.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <thread>

#include "tuning.hpp"

namespace clprog::sas::detail {
namespace {

// Threads claim indices from a shared counter. The caller waits for the indices, not for the threads, so a thread that
// wakes late delays nothing.
class ParallelJob {
public:
    ParallelJob(std::size_t count, const std::function<void(std::size_t)>& work)
        : count_(count), work_(work), left_(count) {}

    void help() {
        for (std::size_t index = next_++; index < count_; index = next_++) {
            try {
                work_(index);
            } catch (...) {
                if (!has_failed_.exchange(true)) failure_ = std::current_exception();
            }
            --left_;
        }
    }

    // Each other thread has at most one index to finish, so spinning is quicker than sleeping.
    void finish() const {
        while (left_ > 0) std::this_thread::yield();
        if (failure_) std::rethrow_exception(failure_);
    }

private:
    std::size_t count_;
    const std::function<void(std::size_t)>& work_;
    std::atomic<std::size_t> next_ = 0, left_;
    std::atomic<bool> has_failed_ = false;
    std::exception_ptr failure_;
};

class Workers {
public:
    // Never destroyed, since its threads never end.
    static Workers& instance() {
        static auto* const workers = new Workers;
        return *workers;
    }

    void offer(std::shared_ptr<ParallelJob> job) {
        {
            const std::lock_guard lock(mutex_);
            latest_ = std::move(job);
            ++offers_;
        }
        offered_.notify_all();
    }

private:
    Workers() {
        for (std::size_t thread = 1; thread < worker_count(); ++thread) std::thread([this] { serve(); }).detach();
    }

    [[noreturn]] void serve() {
        std::size_t seen = 0;
        for (std::shared_ptr<ParallelJob> job;; job->help()) {
            // Jobs come in quick pairs, and waking a thread takes about as long as the gap between them, so spin first.
            const auto patience =
                std::chrono::steady_clock::now() + std::chrono::duration<double>(tuning::worker_patience);
            while (offers_ == seen && std::chrono::steady_clock::now() < patience) continue;
            std::unique_lock lock(mutex_);
            offered_.wait(lock, [&] { return offers_ != seen; });
            job = latest_;
            seen = offers_;
        }
    }

    std::mutex mutex_;
    std::condition_variable offered_;
    std::shared_ptr<ParallelJob> latest_;
    std::atomic<std::size_t> offers_ = 0;
};

}  // namespace

std::size_t worker_count() {
    static const auto count = std::clamp<std::size_t>(std::thread::hardware_concurrency(), 1, tuning::most_threads);
    return count;
}

void parallel_for(std::size_t count, const std::function<void(std::size_t)>& work) {
    if (count == 1) return work(0);
    const auto job = std::make_shared<ParallelJob>(count, work);
    Workers::instance().offer(job);
    job->help();
    job->finish();
}

}  // namespace clprog::sas::detail
