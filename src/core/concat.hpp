#pragma once

#include <string>
#include <type_traits>

namespace clprog::detail {

/// Strings, characters and integers, one after another.
template <class... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    const auto add = [&]<class Part>(const Part& part) {
        if constexpr (std::is_integral_v<Part> && !std::is_same_v<Part, char>) {
            text += std::to_string(part);
        } else {
            text += part;
        }
    };
    (add(parts), ...);
    return text;
}

}  // namespace clprog::detail
