#pragma once

#include <cstddef>
#include <vector>

namespace clprog::sas::detail {

/// The factor of cbrt(phase) by which harmonics outlast the phase, before they fall below `tolerance`.
[[nodiscard]] double harmonic_margin(double tolerance);

/// At least the highest degree that kernels/engine/directions.h finds for these two phases.
[[nodiscard]] double highest_degree(double whole_phase, double narrow_phase, double margin);

/// The Gauss-Legendre rules for the polar angle, one after another, as kernels/engine/directions.h reads them.
class PolarRules {
public:
    /// Adds rules until one has at least `rings` nodes.
    void extend_to(std::size_t rings);

    [[nodiscard]] const std::vector<double>& table() const { return table_; }

private:
    std::size_t largest_ = 0;
    std::vector<double> table_;
};

}  // namespace clprog::sas::detail
