// Arguments and descriptors by the kernel's own parameter names.
#pragma once

#include <clprog/argument.hpp>
#include <clprog/descriptor.hpp>
#include <clprog/error.hpp>
#include <concepts>
#include <string>
#include <type_traits>
#include <utility>

namespace clprog {

/// An Argument or a Descriptor that says which parameter it is for. The name is stored in the base class, so it
/// survives slicing into a list of those.
template <class Base>
class Named : public Base {
public:
    /// Throws ArgumentError for an empty name.
    Named(std::string name, Base content) : Base(std::move(content)) {
        if (name.empty()) throw ArgumentError("named() needs the name of a parameter");
        Base::name_ = std::move(name);
    }
};

/// In a call: `shift(grid, named("out", out), named("amount", 10))`. Named arguments come in any order, after any that
/// are given by position. A parameter that is left out gets `keep`.
template <class A>
    requires(!std::derived_from<std::remove_cvref_t<A>, Descriptor>)
[[nodiscard]] Named<Argument> named(std::string name, A&& argument) {
    return {std::move(name), Argument(std::forward<A>(argument))};
}

/// In `Program::declare`, in the same way. A parameter that is left out is derived from the signature.
[[nodiscard]] inline Named<Descriptor> named(std::string name, const Descriptor& descriptor) {
    return {std::move(name), descriptor};
}

namespace detail {

template <class... T>
inline constexpr bool any_named = ((std::is_same_v<std::remove_cvref_t<T>, Named<Argument>> ||
                                    std::is_same_v<std::remove_cvref_t<T>, Named<Descriptor>>) ||
                                   ...);

}  // namespace detail
}  // namespace clprog
