#include "quadrature/polar_rules.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "quadrature/gauss.hpp"

namespace clprog::sas::detail {

// The excess bandwidth of a plane wave's multipole expansion, as used in fast multipole methods.
double harmonic_margin(double tolerance) { return 1.8 * std::pow(-std::log10(tolerance), 2.0 / 3); }

double highest_degree(double whole_phase, double narrow_phase, double margin) {
    constexpr double rounding = 1.001;
    return rounding * std::min(whole_phase + margin * std::cbrt(whole_phase) + 3,
                               narrow_phase + margin * std::cbrt(4 * narrow_phase) + 6);
}

void PolarRules::extend_to(std::size_t rings) {
    while (largest_ < rings) {
        largest_ += std::max<std::size_t>(std::bit_floor(largest_) / 8, 1);
        for (const auto& [angle, weight] : polar_rule(largest_)) {
            table_.insert(table_.end(), {std::cos(angle), std::sin(angle), weight});
        }
    }
}

}  // namespace clprog::sas::detail
