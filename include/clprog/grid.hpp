#pragma once

#include <array>
#include <clprog/detail/api.hpp>
#include <clprog/error.hpp>
#include <concepts>
#include <cstddef>
#include <string>
#include <type_traits>

namespace clprog {

/// The work-items of a launch, in one to three dimensions: `Grid{nx, ny}.local(16, 16).round_up()`.
/// A grid with a zero in it is legal and launches nothing.
class CLPROG_API Grid {
public:
    using Extent = std::array<std::size_t, 3>;

    /// Throws ArgumentError for a negative size.
    template <std::integral... Sizes>
        requires(sizeof...(Sizes) >= 1 && sizeof...(Sizes) <= 3)
    explicit Grid(Sizes... sizes) : dimensions_(sizeof...(Sizes)), size_(extent(sizes...)) {}

    /// This grid with a work-group of these sizes. Throws ArgumentError unless there is one, above zero, for each
    /// dimension. Without it, the kernel's required size is used, or else the back end chooses.
    /// A kernel with a `__local` parameter needs one of the first two.
    template <std::integral... Sizes>
        requires(sizeof...(Sizes) >= 1 && sizeof...(Sizes) <= 3)
    [[nodiscard]] Grid local(Sizes... sizes) const {
        return with_group(sizeof...(Sizes), extent(sizes...));
    }

    /// This grid with `get_global_id` starting at these values, not at 0. Throws ArgumentError unless there is one,
    /// not negative, for each dimension.
    template <std::integral... Sizes>
        requires(sizeof...(Sizes) >= 1 && sizeof...(Sizes) <= 3)
    [[nodiscard]] Grid offset(Sizes... first_ids) const {
        return with_origin(sizeof...(Sizes), {checked(first_ids)...});
    }

    /// This grid, enlarged at launch to whole work-groups. The kernel must then ignore the extra work-items.
    [[nodiscard]] Grid round_up() const;

    [[nodiscard]] std::size_t dimensions() const { return dimensions_; }
    /// As given, before any rounding; 1 in unused dimensions.
    [[nodiscard]] const Extent& size() const { return size_; }
    /// All zero if not set.
    [[nodiscard]] const Extent& local_size() const { return local_size_; }
    /// The first global id in each dimension.
    [[nodiscard]] const Extent& origin() const { return origin_; }
    [[nodiscard]] bool rounds_up() const { return rounds_up_; }

private:
    template <class Size>
    static std::size_t checked(Size size) {
        static_assert(!std::is_same_v<Size, bool>, "clprog: a bool is not a size");
        if constexpr (std::is_signed_v<Size>) {
            if (size < 0) throw ArgumentError("a grid cannot have the negative size " + std::to_string(size));
        }
        return static_cast<std::size_t>(size);
    }

    template <class X, class Y = int, class Z = int>
    static Extent extent(X x, Y y = 1, Z z = 1) {
        return {checked(x), checked(y), checked(z)};
    }

    [[nodiscard]] Grid with_group(std::size_t dimensions, const Extent& group) const;
    [[nodiscard]] Grid with_origin(std::size_t dimensions, const Extent& origin) const;

    std::size_t dimensions_;
    Extent size_;
    Extent local_size_ = {};
    Extent origin_ = {};
    bool rounds_up_ = false;
};

}  // namespace clprog
