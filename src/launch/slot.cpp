#include "launch/slot.hpp"

#include "core/internals.hpp"

namespace clprog::detail {

std::string what_is(const Argument& argument) {
    if (Internals::as<Value>(argument) != nullptr) return "a single value";
    if (Internals::as<ImageReference>(argument) != nullptr) return "an image";
    return Internals::as<Sampler>(argument) != nullptr ? "a sampler" : "an array";
}

}  // namespace clprog::detail
