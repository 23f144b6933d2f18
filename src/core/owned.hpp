#pragma once

#include <memory>

#include "core/backend.hpp"
#include "platform/process.hpp"

namespace clprog::detail {

struct ReleaseIfUsable {
    void operator()(const backend::Object* object) const noexcept;
};

/// Owns a back-end object. After a fork or during exit it leaks the object, since releasing it would call the driver.
template <class T>
using Owned = std::unique_ptr<T, ReleaseIfUsable>;

template <class T>
Owned<T> own(std::unique_ptr<T> object) {
    return Owned<T>(object.release());
}

}  // namespace clprog::detail
