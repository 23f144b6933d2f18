#include "problem/data_scales.hpp"

#include <numbers>

#include "problem/numbers.hpp"

namespace clprog::sas::fitting {
namespace {

// Each of these is a product of a length and a q.
constexpr double smallest_at_highest_q = 0.7;
// The length of a rod gives 5.5, and the spacing that causes a peak gives 7.5.
constexpr double largest_at_half_intensity = 8;
constexpr double largest_at_lowest_q = 30;

// The first q at which the intensity above the baseline has fallen to half of its highest value so far.
double q_at_half_intensity(const DataSet& data, const Vector& q) {
    const double baseline = std::max(std::ranges::min(data.intensity), 0.0);
    double highest = -infinity;
    for (const std::size_t i : rising_order(q)) {
        highest = std::max(highest, data.intensity[i] - baseline);
        if (data.intensity[i] - baseline < highest / 2) return q[i];
    }
    return 0;
}

}  // namespace

DataScales data_scales(const DataSet& data) {
    const Vector abscissa = data.abscissa();
    Range range{infinity, 0};
    for (const double value : abscissa) {
        if (value > 0) range = hull(range, {value, value});
    }
    if (range.high == 0) range = {1, 1};
    const double intensity = std::abs(std::ranges::max(data.intensity));
    if (std::holds_alternative<SpinEcho>(data.points)) {
        return {{range.low / 4, 2 * range.high}, 10 * range.high, {1 / range.high, 1 / range.low}, intensity};
    }
    const double longest =
        std::min(largest_at_half_intensity / q_at_half_intensity(data, abscissa), 2 * std::numbers::pi / range.low);
    return {{smallest_at_highest_q / range.high, longest}, largest_at_lowest_q / range.low, range, intensity};
}

}  // namespace clprog::sas::fitting
