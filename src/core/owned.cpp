#include "core/owned.hpp"

#include <atomic>
#include <new>

namespace clprog::detail {
namespace {

// Leaked objects stay reachable through this list, so that users' leak checkers do not report them.
struct Leaked {
    const backend::Object* object;
    Leaked* next;
};
std::atomic<Leaked*> leaked = nullptr;

}  // namespace

void ReleaseIfUsable::operator()(const backend::Object* object) const noexcept {
    if (driver_usable()) {
        delete object;
    } else if (auto* entry = new (std::nothrow) Leaked{object, nullptr}) {
        entry->next = leaked.exchange(entry);
    }
}

}  // namespace clprog::detail
