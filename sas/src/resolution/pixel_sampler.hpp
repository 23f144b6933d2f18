#pragma once

#include "resolution/q_sampler.hpp"

namespace clprog::sas::detail {

/// 2D pinhole resolution, by a rule on each pixel's disc. The extent of a bounded model settles each pixel's rule.
/// Otherwise a pixel is refined until two rules agree.
[[nodiscard]] std::unique_ptr<QSampler> pixel_sampler(const Pattern& pattern);

}  // namespace clprog::sas::detail
