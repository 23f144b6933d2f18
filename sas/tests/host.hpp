#pragma once

#include <cmath>
#include <numbers>

// A plain implementation of the definitions, which shares no code with the engine.
namespace host {

using std::numbers::pi;

/// The mean of a function over a range, by Simpson's rule.
template <class Function>
double mean(double low, double high, int pairs, Function function) {
    double sum = 0;
    for (int i = 0; i <= 2 * pairs; ++i) {
        const int weight = i == 0 || i == 2 * pairs ? 1 : 2 + 2 * (i % 2);
        sum += weight * function(low + (high - low) * i / (2 * pairs));
    }
    return sum / (6 * pairs);
}

inline double ball_volume(double radius) { return 4 * pi / 3 * radius * radius * radius; }

/// Amplitude for a contrast of 1.
inline double ball(double q, double radius) {
    const double x = std::abs(q * radius);
    const double shape =
        x < 0.01 ? 1 - x * x / 10 * (1 - x * x / 28) : 3 * (std::sin(x) - x * std::cos(x)) / (x * x * x);
    return 1e-2 * ball_volume(radius) * shape;
}

/// The `sphere` model at its default contrast.
inline double sphere(double q, double radius) { return std::pow(5 * ball(q, radius), 2) / ball_volume(radius); }

/// Amplitude for a contrast of 1.
inline double rod(double qab, double qc, double radius, double length) {
    const double x = qab * radius + 1e-100;
    const double y = qc * length / 2 + 1e-100;
    return 1e-2 * pi * radius * radius * length * 2 * ::j1(x) / x * std::sin(y) / y;
}

/// The mean over all directions of a function of qab and qc.
template <class Function>
double axial_mean(double q, int pairs, Function function) {
    return mean(0, 1, pairs, [&](double u) { return function(q * std::sqrt(1 - u * u), q * u); });
}

}  // namespace host
