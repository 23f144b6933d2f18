#pragma once

#include <clprog/detail/fwd.hpp>
#include <clprog/error.hpp>
#include <concepts>
#include <cstddef>
#include <string>
#include <utility>
#include <variant>

namespace clprog {

struct PerWorkItem {};

/// In `Kernel::require`: the work-items of the grid as it was given, with its offset and before any rounding up.
/// For local memory, those of one work-group.
inline constexpr PerWorkItem per_work_item;

/// One factor of the size that `Kernel::require` asks for: the name of an integer parameter, a number, or
/// `per_work_item`.
class SizeFactor {
public:
    SizeFactor(std::string parameter) : state_(std::move(parameter)) {}
    SizeFactor(const char* parameter) : state_(std::string(parameter)) {}
    SizeFactor(PerWorkItem) : state_(per_work_item) {}

    /// Throws ArgumentError for a negative number.
    template <std::integral Number>
    SizeFactor(Number number) : state_(static_cast<std::size_t>(number)) {
        if (std::cmp_less(number, 0)) throw ArgumentError("a size cannot have the factor " + std::to_string(number));
    }

private:
    friend detail::Internals;
    std::variant<std::string, std::size_t, PerWorkItem> state_;
};

}  // namespace clprog
