#pragma once

#include <clprog/argument.hpp>
#include <clprog/detail/fwd.hpp>
#include <utility>

namespace clprog::detail {

/// The library's way in to the public handles.
struct Internals {
    template <class Handle>
    static const auto& state(const Handle& handle) {
        return handle.state_;
    }

    template <class Handle, class State>
    static Handle wrap(State&& state) {
        return Handle(std::forward<State>(state));
    }

    /// The argument as a Keep, Value, HostArray or DeviceReference; null if it is one of the others.
    template <class Content>
    static const Content* as(const Argument& argument) {
        return std::get_if<Content>(&argument.content_);
    }
};

}  // namespace clprog::detail
