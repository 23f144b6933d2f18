#pragma once

#include <clprog/detail/api.hpp>
#include <string_view>

namespace clprog {

/// The floating-point type of a program. `Fast` is single precision with the device's native math functions.
enum class Precision { Half, Single, Double, Fast };

/// "half", "single", "double" or "fast".
constexpr std::string_view to_string(Precision precision) {
    switch (precision) {
        case Precision::Half:
            return "half";
        case Precision::Single:
            return "single";
        case Precision::Double:
            return "double";
        case Precision::Fast:
            return "fast";
    }
    return "unknown";
}

}  // namespace clprog
