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
        // An exiting Python unwinds the thread, which would abort at a destructor. From 3.14 it waits like this itself.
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
    // A thread looks for signals ten times a second, and stops there. One that waits for its turn never does.
    const auto end = std::chrono::steady_clock::now() + 3s;
    while (threads_at_work > 0 && std::chrono::steady_clock::now() < end) std::this_thread::sleep_for(1ms);
}

}  // namespace clprog::python
