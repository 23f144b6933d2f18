#pragma once

#include <clprog/sas/points.hpp>
#include <cstddef>
#include <vector>

#include "common/interval.hpp"

namespace clprog::sas::detail {

using common::Interval;

/// Even grids in log q and log r, between which the trapezoidal rule gives a Hankel transform.
///
/// The grids are Siegman's, Opt. Lett. 1 (1977) 13. He sums by FFT, whose rounding errors would swamp a curve that
/// spans many decades, so we sum directly. And J0(q r) is faded out smoothly before q r reaches `phase`. That changes
/// nothing for a curve whose oscillations in log q are slower, and it lets one fixed step serve any number of decades.
struct HankelGrid {
    Interval q{};
    double phase = 0;
    Interval measured{};  // the q at which results are wanted

    /// The phase that the fading takes.
    static constexpr double fading = 120;

    [[nodiscard]] double step() const;
    [[nodiscard]] std::size_t q_count() const;
    [[nodiscard]] std::size_t r_count() const;

    /// Appends a SasHankel and its lists.
    void write(const MultipleScattering& sample, std::vector<double>& numbers) const;

    auto operator<=>(const HankelGrid&) const = default;
};

}  // namespace clprog::sas::detail
