#pragma once

#include "resolution/q_sampler.hpp"

namespace clprog::sas::detail {

/// Puts a round before those of `sampler`, which evaluates each set over all q and works out its multiple scattering.
/// The curve must have that, and outlive the result. Throws InputError.
///
/// The formula is that of Schelten and Schmatz, J. Appl. Cryst. 13 (1980) 385. Single scattering is left out of the
/// transforms and added exactly, so only the smooth remainder needs the grids.
[[nodiscard]] std::unique_ptr<QSampler> with_multiple_scattering(std::unique_ptr<QSampler> sampler, const Curve& curve);

}  // namespace clprog::sas::detail
