#pragma once

#include <clprog/data_type.hpp>
#include <clprog/detail/fwd.hpp>
#include <clprog/detail/host_array.hpp>
#include <clprog/device_array.hpp>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

namespace clprog {

struct Keep {};

/// In place of an argument: moves nothing, and leaves it what it last held on the device, or its initializer.
inline constexpr Keep keep;

namespace detail {

struct Value {
    DataType type;
    std::string bytes;  // a string holds small values without allocating

    template <class T>
    static Value of(const T& value) {
        return {DataType::of<T>(), std::string(reinterpret_cast<const char*>(std::addressof(value)), sizeof(T))};
    }
};

struct DeviceReference {
    std::shared_ptr<DeviceMemory> memory;
    bool writable = false;
};

DeviceReference refer_to(const DeviceArrayBase& array, bool writable);

template <class A>
concept OnDevice = std::is_base_of_v<DeviceArrayBase, std::remove_cvref_t<A>>;

}  // namespace detail

/// One argument of a call, for lists built at run time: `keep`, a scalar, a host array, a DeviceArray, or a number of
/// elements of local memory. It copies a scalar and takes over a temporary. Like a std::span it only refers to a named
/// host array, which must not be resized or destroyed meanwhile.
class Argument {
public:
    Argument() = default;

    template <class A>
        requires(!std::is_same_v<std::remove_cvref_t<A>, Argument>)
    Argument(A&& argument) : content_(erase(std::forward<A>(argument))) {}

private:
    friend detail::Internals;
    using Content = std::variant<Keep, detail::Value, detail::HostArray, detail::DeviceReference>;

    template <class A>
    static Content erase(A&& argument) {
        using Plain = std::remove_cvref_t<A>;
        static_assert(!std::is_pointer_v<Plain> && !std::is_null_pointer_v<Plain>,
                      "clprog: a raw pointer has no size; pass a std::span");
        if constexpr (detail::OnDevice<A>) {
            return detail::refer_to(argument, !std::is_const_v<std::remove_reference_t<A>>);
        } else if constexpr (detail::Array<A>) {
            return detail::hold_array(std::forward<A>(argument));
        } else if constexpr (std::is_same_v<Plain, Keep> || std::is_pointer_v<Plain>) {
            return keep;
        } else {
            return detail::Value::of(argument);
        }
    }

    Content content_;
};

}  // namespace clprog
