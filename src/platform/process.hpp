// Drivers hang in a forked child and crash once static destructors run, so every use of one goes through here.
#pragma once

#include <memory>

#include "core/backend.hpp"

namespace clprog::detail {

[[nodiscard]] bool driver_usable() noexcept;
/// Throws DeviceError unless the driver is usable.
void require_driver();

[[nodiscard]] bool on_main_thread() noexcept;
void note_exit() noexcept;
[[nodiscard]] bool exiting() noexcept;

struct ReleaseIfUsable {
    void operator()(const backend::Object* object) const noexcept;
};

/// Owns a back-end object, and abandons it if the driver cannot be called any more.
template <class T>
using Owned = std::unique_ptr<T, ReleaseIfUsable>;

template <class T>
Owned<T> own(std::unique_ptr<T> object) {
    return Owned<T>(object.release());
}

}  // namespace clprog::detail
