#include "gil.hpp"

#include <nanobind/nanobind.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <thread>
#include <utility>

namespace clprog::python {
namespace {

thread_local PyThreadState* released_state = nullptr;
std::atomic<int> threads_at_work = 0;

void release_gil() {
    ++threads_at_work;
    released_state = PyEval_SaveThread();
}

void take_gil() {
    --threads_at_work;
    try {
        PyEval_RestoreThread(std::exchange(released_state, nullptr));
    } catch (...) {
        // While Python exits, it ends a thread here by unwinding it, which would abort in a destructor. So the thread
        // sleeps until the process ends, as Python 3.14 makes it do.
        for (;;) pause();
    }
}

}  // namespace

GilReleased::GilReleased() { release_gil(); }

GilReleased::~GilReleased() { take_gil(); }

void with_gil(const std::function<void()>& work) {
    if (released_state == nullptr) return;
    take_gil();
    const struct Release {
        ~Release() { release_gil(); }
    } afterwards;
    work();
}

void wait_for_threads() {
    using namespace std::chrono_literals;
    // A working thread stops at its next check for signals. One that waits for an evaluator's mutex never gets there,
    // so this wait has a limit.
    const auto end = std::chrono::steady_clock::now() + 3s;
    while (threads_at_work > 0 && std::chrono::steady_clock::now() < end) std::this_thread::sleep_for(1ms);
}

}  // namespace clprog::python
