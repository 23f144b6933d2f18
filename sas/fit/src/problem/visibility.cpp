#include "problem/visibility.hpp"

#include <numbers>

#include "problem/numbers.hpp"

namespace clprog::sas::fitting {
namespace {

// Each is a length times a q.
constexpr double finest_detail = 0.7;  // at the highest q
constexpr double size_at_fall = 8;     // a rod's length gives 5.5, and the spacing behind a peak 7.5
constexpr double largest_seen = 30;    // at the lowest q

// The first q at which the intensity is down to half of what it has been, counted from its least value.
double q_of_fall(const DataSet& data, const Vector& q) {
    const double floor = std::max(std::ranges::min(data.intensity), 0.0);
    double highest = -infinity;
    for (const std::size_t i : rising_order(q)) {
        highest = std::max(highest, data.intensity[i] - floor);
        if (data.intensity[i] - floor < highest / 2) return q[i];
    }
    return 0;
}

}  // namespace

Visibility visibility(const DataSet& data) {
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
    const double longest = std::min(size_at_fall / q_of_fall(data, abscissa), 2 * std::numbers::pi / range.low);
    return {{finest_detail / range.high, longest}, largest_seen / range.low, range, intensity};
}

}  // namespace clprog::sas::fitting
