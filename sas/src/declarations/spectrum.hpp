#pragma once

#include <cstddef>
#include <span>

// Tests of whether a sampled function is band-limited. Each says yes only if the excess is beyond doubt: above a
// thousandth of the function's mean size, and above `noise`.
namespace clprog::sas::detail {

/// `exceeds_bandwidth` takes this many even samples, over which the claimed frequency turns through this many radians.
constexpr std::size_t window_samples = 192;
constexpr double window_phase = 132;

/// Whether the function oscillates faster than claimed. An excess of a fifth is enough to show.
[[nodiscard]] bool exceeds_bandwidth(std::span<const double> values, double noise);

/// Whether a function, sampled evenly over its period, has a harmonic above `degree`.
[[nodiscard]] bool exceeds_degree(std::span<const double> values, double degree, double noise);

}  // namespace clprog::sas::detail
