#pragma once

#include <algorithm>
#include <clprog/sas/selection.hpp>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

namespace clprog::sas::fitting {

using Vector = std::vector<double>;
using Indices = std::vector<std::size_t>;

constexpr double infinity = std::numeric_limits<double>::infinity();

[[nodiscard]] inline double square(double value) { return value * value; }

[[nodiscard]] inline double dot(std::span<const double> a, std::span<const double> b) {
    return std::transform_reduce(a.begin(), a.end(), b.begin(), 0.0);
}

[[nodiscard]] inline double clamp(double value, Range range) { return std::clamp(value, range.low, range.high); }

[[nodiscard]] inline double width(Range range) { return range.high - range.low; }

/// Its width is negative if the two ranges have no number in common.
[[nodiscard]] inline Range intersection(Range a, Range b) { return {std::max(a.low, b.low), std::min(a.high, b.high)}; }

/// The smallest range that contains both.
[[nodiscard]] inline Range hull(Range a, Range b) { return {std::min(a.low, b.low), std::max(a.high, b.high)}; }

/// Adds `more` to `sorted`, which stays sorted and free of repeats.
inline void merge(Indices& sorted, const Indices& more) {
    sorted.insert(sorted.end(), more.begin(), more.end());
    std::ranges::sort(sorted);
    sorted.erase(std::unique(sorted.begin(), sorted.end()), sorted.end());
}

/// The indices that sort `values`, smallest first. Equal values keep their order.
[[nodiscard]] inline Indices rising_order(std::span<const double> values) {
    Indices order(values.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return values[i]; });
    return order;
}

}  // namespace clprog::sas::fitting
