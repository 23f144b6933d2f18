#pragma once

#include "resolution/sampler.hpp"

namespace clprog::sas::detail {

/// Puts a round before those of `sampler`, which evaluates each set over all q and works out its multiple scattering.
/// The curve must have that, and outlive the result.
[[nodiscard]] std::unique_ptr<Sampler> with_multiple_scattering(std::unique_ptr<Sampler> sampler, const Curve& curve);

}  // namespace clprog::sas::detail
