// Python's global lock. The libraries work without it, and a daemon thread may still be in them when Python exits.
#pragma once

#include <functional>

namespace clprog::python {

class GilReleased {
public:
    GilReleased();
    GilReleased(const GilReleased&) = delete;
    GilReleased& operator=(const GilReleased&) = delete;
    ~GilReleased();
};

template <class Work>
auto without_gil(const Work& work) {
    const GilReleased released;
    return work();
}

/// For a callback from within `without_gil`. On a thread of the libraries' own, it does nothing.
void with_gil(const std::function<void()>& work);

/// Gives the other threads time to leave the libraries, before the exit destroys what they use.
void wait_for_threads();

}  // namespace clprog::python
