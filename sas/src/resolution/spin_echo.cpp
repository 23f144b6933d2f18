#include <algorithm>
#include <cmath>
#include <numbers>

#include "resolution/smearing.hpp"

namespace clprog::sas::detail {
namespace {

using std::numbers::pi;

// J0(q z) fades out between half this argument and the whole. That blurs the result over a few thousandths of z.
constexpr double last_argument = 800;

double faded_j0(double x) {
    return ::j0(x) * (x < last_argument / 2 ? 1 : std::erfc(16 * (x / last_argument - 0.75)) / 2);
}

// The row of `factor` times the integral of I q dq / 2 pi over a range.
void add_plain(const Panels& panels, Interval range, double factor, Panels::Row& row) {
    panels.integrate({range, [=](double distance) { return factor * (range.low + distance) / (2 * pi); }}, row);
}

}  // namespace

Sampling transform_to_spin_echo(const SpinEcho& points, const Fineness& fineness) {
    const double longest = std::max(std::ranges::max(points.length), 1.0);
    double shortest = longest;
    for (const double length : points.length) shortest = length > 0 ? std::min(shortest, length) : shortest;
    const double extent = fineness.extent > 0 ? fineness.extent : longest;
    const double far_extent = fineness.far_extent > 0 ? fineness.far_extent : extent;
    const double end = std::ldexp(std::max(400 / far_extent, 25 / shortest), 2 * fineness.reach);
    const Panels panels({0, end}, 0.1 / std::max(extent, longest), {extent, far_extent, fineness.refinement});

    Panels::Row total = panels.row_over({0, end});
    Panels::check_weights(total.weights.size() * (points.length.size() + 1));
    add_plain(panels, {0, end}, -1, total);
    // By Porod's law, what lies beyond the end is a third of the last octave, which is a quarter of the one before.
    Panels::Row with_tail = total;
    add_plain(panels, {end / 2, end}, -1.0 / 3, with_tail);
    Panels::Row departure = panels.row_over({end / 4, end});
    add_plain(panels, {end / 2, end}, 1, departure);
    add_plain(panels, {end / 4, end / 2}, -0.25, departure);

    std::vector<Panels::Row> rows;
    for (std::size_t point = 0; point < points.length.size(); ++point) {
        const double z = points.length[point];
        const double accepted = 2 * pi / points.wavelength[point] * std::sin(std::min(points.acceptance, pi / 2));
        if (z == 0 && accepted >= end) {
            rows.push_back(panels.row_over({0, 0}));
            continue;
        }
        // A cut by the detector is sharp, so J0 must not fade before one that matters.
        const bool is_cut = accepted < std::min(end, 100 / far_extent);
        const double top = is_cut ? accepted : std::min({accepted, end, last_argument / z});
        const auto density = [=](double q) { return q * (is_cut ? ::j0(q * z) : faded_j0(q * z)) / (2 * pi); };
        Panels::check_weights(static_cast<std::size_t>(std::min(top * z, 1e18)));
        panels.integrate({.range = {0, top}, .density = density, .frequency = z}, rows.emplace_back(with_tail));
    }
    rows.push_back(std::move(departure));
    return panels.sampling(rows);
}

}  // namespace clprog::sas::detail
