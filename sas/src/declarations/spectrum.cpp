#include "declarations/spectrum.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numbers>
#include <vector>

namespace clprog::sas::detail {
namespace {

using std::numbers::pi;

constexpr double least_excess = 1e-3;

// Searches the Fourier transform from `lowest` up to the Nyquist frequency, in radians for each sample.
bool has_frequencies_from(std::span<const double> values, double lowest, double step, double noise) {
    double mass = 0;
    for (const double value : values) mass += std::abs(value);
    const double threshold = least_excess * mass + noise * std::sqrt(static_cast<double>(values.size()));
    for (int k = 0; lowest + k * step <= pi; ++k) {
        const std::complex<double> turn = std::polar(1.0, lowest + k * step);
        std::complex<double> sum = 0;
        for (const double value : values) sum = sum * turn + value;
        if (std::abs(sum) > threshold) return true;
    }
    return false;
}

}  // namespace

// A Gaussian window of width σ spreads each frequency by 1/σ. So what a function leaks past its band, 4.8/σ away, is
// 1e-5 of it, and cutting the window off at 5.5σ leaks less.
bool exceeds_bandwidth(std::span<const double> values, double noise) {
    const auto steps = static_cast<double>(values.size() - 1);
    const double sigma = steps / 11;
    std::vector<double> windowed(values.size());
    double peak = 0;
    for (std::size_t k = 0; k < values.size(); ++k) {
        windowed[k] = values[k] * std::exp(-std::pow((static_cast<double>(k) - steps / 2) / sigma, 2) / 2);
        peak = std::max(peak, std::abs(windowed[k]));
    }
    // A function that falls faster than the window rises is cut off sharply, which would look like high frequencies.
    if (std::max(std::abs(windowed.front()), std::abs(windowed.back())) > least_excess * peak) return false;
    return has_frequencies_from(windowed, window_phase / steps + 4.8 / sigma, 1 / sigma, noise);
}

bool exceeds_degree(std::span<const double> values, double degree, double noise) {
    const double fundamental = 2 * pi / static_cast<double>(values.size());
    return has_frequencies_from(values, (std::floor(degree) + 1) * fundamental, fundamental, noise);
}

}  // namespace clprog::sas::detail
