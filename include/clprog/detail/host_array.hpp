// Erases the type of a range or an xtensor expression. xtensor is recognised by its members, and never included.
#pragma once

#include <clprog/data_type.hpp>
#include <cstddef>
#include <cstring>
#include <memory>
#include <ranges>
#include <type_traits>

namespace clprog::detail {

/// A type-erased host array. A dense, row-major one has `data`. Any other has `object`, and functions that visit its
/// elements in row-major order.
struct HostArray {
    DataType type;
    std::size_t count = 0;
    bool writable = false;
    void* data = nullptr;
    void* object = nullptr;
    void (*gather)(void* object, std::byte* to) = nullptr;
    void (*scatter)(void* object, const std::byte* from) = nullptr;
    void (*list_addresses)(void* object, const std::byte** to) = nullptr;  // to find outputs that overlap
    std::shared_ptr<void> owner = nullptr;  // holds an array that was passed as a temporary

    [[nodiscard]] std::size_t bytes() const { return count * type.size; }
};

template <class A>
concept Expression = requires(A& array) {
    typename std::remove_cvref_t<A>::value_type;
    array.shape();
    array.dimension();
    array.begin();
};

template <class A>
concept Array = Expression<A> || (std::ranges::forward_range<A> && std::ranges::sized_range<A>);

template <class A>
auto first_element(A& array) {
    if constexpr (Expression<A>) {
        return array.begin();
    } else {
        return std::ranges::begin(array);
    }
}

template <class A>
using Reference = decltype(*first_element(std::declval<A&>()));

template <class A>
struct ElementOfArray {
    using Type = std::ranges::range_value_t<A>;
};
template <Expression A>
struct ElementOfArray<A> {
    using Type = std::remove_cv_t<typename std::remove_cvref_t<A>::value_type>;
};
template <class A>
using ElementOf = typename ElementOfArray<A>::Type;

/// Whether results written to an `A&&` reach the caller. Those in a temporary container would be lost.
template <class A>
concept WritableArray = Array<A> && std::is_same_v<Reference<A>, ElementOf<A>&> &&
                        (Expression<A> || std::ranges::borrowed_range<A> || std::ranges::view<std::remove_cvref_t<A>>);

/// The first element if the array is dense and row-major, else null.
template <class A>
const ElementOf<A>* dense_data(A& array) {
    using T = ElementOf<A>;
    if constexpr (!Expression<A>) {
        if constexpr (std::ranges::contiguous_range<A>) return std::ranges::data(array);
    } else if constexpr (requires {
                             { array.data() + array.data_offset() } -> std::convertible_to<const T*>;
                             array.strides();
                         }) {
        // xtensor calls a transpose contiguous, so only the strides can be trusted.
        std::ptrdiff_t dense_stride = 1;
        for (std::size_t axis = array.dimension(); axis-- > 0;) {
            const auto extent = static_cast<std::ptrdiff_t>(array.shape()[axis]);
            if (extent != 1 && static_cast<std::ptrdiff_t>(array.strides()[axis]) != dense_stride) return nullptr;
            dense_stride *= extent;
        }
        return array.data() + array.data_offset();
    }
    return nullptr;
}

template <class A>
std::size_t element_count(A& array) {
    if constexpr (Expression<A>) {
        return array.size();
    } else {
        return static_cast<std::size_t>(std::ranges::size(array));
    }
}

template <class A>
void gather_elements(void* object, std::byte* to) {
    A& array = *static_cast<A*>(object);
    auto element = first_element(array);
    for (std::size_t left = element_count(array); left > 0; --left, ++element, to += sizeof(ElementOf<A>)) {
        const ElementOf<A> value = *element;
        std::memcpy(to, &value, sizeof value);
    }
}

template <class A>
void scatter_elements(void* object, const std::byte* from) {
    A& array = *static_cast<A*>(object);
    auto element = first_element(array);
    for (std::size_t left = element_count(array); left > 0; --left, ++element, from += sizeof(ElementOf<A>)) {
        std::memcpy(static_cast<void*>(&*element), from, sizeof(ElementOf<A>));
    }
}

template <class A>
void list_element_addresses(void* object, const std::byte** to) {
    A& array = *static_cast<A*>(object);
    auto element = first_element(array);
    for (std::size_t left = element_count(array); left > 0; --left, ++element, ++to) {
        *to = reinterpret_cast<const std::byte*>(std::addressof(*element));
    }
}

/// Refers to `array`, which must outlive the result.
template <bool Writable, class A>
HostArray view_array(A& array) {
    HostArray view{.type = DataType::of<ElementOf<A>>(), .count = element_count(array), .writable = Writable};
    if (view.count == 0) return view;
    view.data = const_cast<ElementOf<A>*>(dense_data(array));
    if (view.data == nullptr) {
        view.object = const_cast<std::remove_const_t<A>*>(std::addressof(array));
        view.gather = gather_elements<A>;
        if constexpr (Writable) {
            view.scatter = scatter_elements<A>;
            view.list_addresses = list_element_addresses<A>;
        }
    }
    return view;
}

template <class A, class T>
constexpr void check_elements() {
    static_assert(DataType::of<ElementOf<A>>() == DataType::of<T>(), "clprog: the array has the wrong element type");
}

/// Refers to an array that was passed as an `A&&`, and is to receive elements of type `T`.
template <class T, class A>
HostArray download_target(A& array) {
    check_elements<A, T>();
    static_assert(WritableArray<A>, "clprog: results cannot go into a const or temporary array");
    return view_array<WritableArray<A>>(array);
}

/// Refers to an lvalue, and takes ownership of a temporary.
template <Array A>
HostArray hold_array(A&& array) {
    if constexpr (std::is_lvalue_reference_v<A> ||
                  (std::ranges::contiguous_range<A> && std::ranges::borrowed_range<A>)) {
        return view_array<WritableArray<A>>(array);
    } else {
        auto owner = std::make_shared<std::remove_const_t<A>>(std::forward<A>(array));
        HostArray view = view_array<WritableArray<A>>(*owner);
        view.owner = std::move(owner);
        return view;
    }
}

}  // namespace clprog::detail
