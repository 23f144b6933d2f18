#pragma once

#include <clprog/argument.hpp>
#include <clprog/detail/fwd.hpp>
#include <string>
#include <utility>

namespace clprog::detail {

/// Gives the library access to the private members of its public classes.
struct Internals {
    template <class Handle>
    static const auto& state(const Handle& handle) {
        return handle.state_;
    }

    template <class Handle, class State>
    static Handle wrap(State&& state) {
        return Handle(std::forward<State>(state));
    }

    /// Of an Argument or a Descriptor; empty unless it is `named`.
    template <class Item>
    static const std::string& name(const Item& item) {
        return item.name_;
    }

    static bool is_raw(const Argument& argument) { return argument.is_raw_; }

    /// An argument that holds this alternative.
    template <class Content>
    static Argument argument(Content content) {
        Argument made;
        made.content_ = std::move(content);
        return made;
    }

    /// The argument as one of its alternatives, such as Keep or HostArray; null if it is another.
    template <class Content>
    static const Content* as(const Argument& argument) {
        return std::get_if<Content>(&argument.content_);
    }
};

}  // namespace clprog::detail
