#pragma once

#include <compare>

namespace clprog::common {

/// A closed range. For a condition, {1, 1} means always, {0, 0} never and {0, 1} sometimes.
struct Interval {
    double low = 0;
    double high = 0;

    [[nodiscard]] double length() const { return high - low; }
    auto operator<=>(const Interval&) const = default;
};

}  // namespace clprog::common
