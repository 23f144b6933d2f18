#pragma once

#include <clprog/sas/points.hpp>
#include <span>

#include "resolution/panels.hpp"
#include "resolution/sampling.hpp"

// The resolution functions of docs/evaluation.md as matrices. The points have been through `checked`.
// Each function throws InputError if its matrix would be too large.
namespace clprog::sas::detail {

/// Pinhole or slit resolution.
[[nodiscard]] Sampling smear_curve(const Curve& curve, const Fineness& fineness);

/// The SESANS transform. One more row estimates the error that comes from ending the integral.
[[nodiscard]] Sampling transform_to_spin_echo(const SpinEcho& points, const Fineness& fineness);

/// 2D pinhole resolution for as many of the leading `pixels` as fit in one sampling.
/// Unless the pattern is `smooth_at_origin`, pixels near there get more samples.
[[nodiscard]] Sampling smear_pixels(const Pattern& pattern, std::span<const std::size_t> pixels,
                                    const Fineness& fineness, bool smooth_at_origin);

}  // namespace clprog::sas::detail
