#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

namespace clprog {

/// OpenCL's `half`: a 16-bit floating-point number, for storage only on the host.
struct Half {
    std::uint16_t bits = 0;

    Half() = default;
    /// Rounds to nearest, ties to even.
    explicit Half(double value);
    explicit operator float() const;
    friend bool operator==(Half, Half) = default;
};

/// OpenCL's `float4`, `int2` and the like. Three lanes take the room of four, as on the device.
template <class T, std::size_t Lanes>
    requires(Lanes == 2 || Lanes == 3 || Lanes == 4 || Lanes == 8 || Lanes == 16)
struct alignas(sizeof(T) * (Lanes == 3 ? 4 : Lanes)) Vector {
    T lanes[Lanes];

    constexpr T& operator[](std::size_t lane) { return lanes[lane]; }
    constexpr const T& operator[](std::size_t lane) const { return lanes[lane]; }
    friend bool operator==(const Vector&, const Vector&) = default;
};

/// The type of a scalar argument or an array's elements, known at run time.
struct DataType {
    enum class Kind : std::uint8_t { Signed, Unsigned, Float, Enum, Struct, Void };

    Kind kind = Kind::Void;
    std::uint8_t lanes = 1;
    std::size_t size = 1;  ///< in bytes, of all lanes

    template <class T>
    [[nodiscard]] static constexpr DataType of();
    /// The built-in OpenCL C type of this name, if there is one.
    [[nodiscard]] static std::optional<DataType> named(std::string_view name);

    /// As OpenCL C spells it ("uint", "float4"), or "struct of 32 bytes".
    [[nodiscard]] std::string name() const;

    friend bool operator==(const DataType&, const DataType&) = default;
};

namespace detail {

template <class T>
concept Number = (std::is_arithmetic_v<T> && !std::is_same_v<T, bool> && sizeof(T) <= 8) || std::is_same_v<T, Half>;

template <class T>
concept Element =
    Number<T> || std::is_enum_v<T> || ((std::is_class_v<T> || std::is_union_v<T>) && std::is_trivially_copyable_v<T>);

template <class T>
inline constexpr bool is_vector = false;
template <class T, std::size_t Lanes>
inline constexpr bool is_vector<Vector<T, Lanes>> = true;

/// The OpenCL headers' cl_float4 and its kin, recognised without including them.
template <class T>
concept KhronosVector = std::is_union_v<T> && std::is_array_v<decltype(T::s)> && sizeof(T::s) == sizeof(T);

template <class T>
concept Complex = sizeof(T) == 2 * sizeof(typename T::value_type) && requires(const T& z) { z.real() + z.imag(); };

template <class Lane>
constexpr DataType vector_type(std::size_t lanes, std::size_t size) {
    return {DataType::of<Lane>().kind, static_cast<std::uint8_t>(lanes), size};
}

}  // namespace detail

template <class T>
constexpr DataType DataType::of() {
    static_assert(!std::is_same_v<T, bool>, "clprog: bool has no portable size on a device; use std::uint8_t");
    static_assert(std::is_same_v<T, bool> || detail::Element<T>,
                  "clprog: a device can hold only numbers, vectors, enums and trivially copyable structs");
    if constexpr (std::is_floating_point_v<T> || std::is_same_v<T, Half>) {
        return {Kind::Float, 1, sizeof(T)};
    } else if constexpr (std::is_integral_v<T>) {
        return {std::is_signed_v<T> || std::is_same_v<T, char> ? Kind::Signed : Kind::Unsigned, 1, sizeof(T)};
    } else if constexpr (std::is_enum_v<T>) {
        return {Kind::Enum, 1, sizeof(T)};
    } else if constexpr (detail::is_vector<T>) {
        using Lanes = decltype(T::lanes);
        return detail::vector_type<std::remove_extent_t<Lanes>>(std::extent_v<Lanes>, sizeof(T));
    } else if constexpr (detail::KhronosVector<T>) {
        using Lanes = decltype(T::s);
        return detail::vector_type<std::remove_extent_t<Lanes>>(std::extent_v<Lanes>, sizeof(T));
    } else if constexpr (detail::Complex<T>) {
        return detail::vector_type<typename T::value_type>(2, sizeof(T));
    } else {
        return {Kind::Struct, 1, sizeof(T)};
    }
}

}  // namespace clprog
